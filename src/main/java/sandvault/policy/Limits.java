package sandvault.policy;

/**
 * Resource limits that keep an accident within one session. 0 means no limit.
 *
 * @param processes the limit on processes, which counts threads too
 * @param temporaryMb of each private folder
 * @param source where the limit on processes comes from
 */
public record Limits(long processes, long temporaryMb, String source, String temporarySource, Caps caps) {
    public static final Limits USUAL =
            new Limits(4096, 4000, Source.BUILT_IN.label(), Source.BUILT_IN.label(), Caps.NONE);

    public long temporaryBytes() {
        return temporaryMb * 1_000_000;
    }
}
