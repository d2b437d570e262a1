package sandvault.plan;

/** One capability's part in a launch. It does no input or output: what it has to know is among its own fields. */
public interface Feature {
    Launch addTo(Launch launch);
}
