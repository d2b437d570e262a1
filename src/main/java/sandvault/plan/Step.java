package sandvault.plan;

import java.util.List;

/** One instruction for a shell script. docs/architecture.md lists them all, and {@link PlanFormat} writes them. */
public sealed interface Step permits EntryStep, SessionStep, LauncherStep {
    /** The step's name in the plan, and then its fields. A field that is a list stands for its items. */
    List<?> words();
}
