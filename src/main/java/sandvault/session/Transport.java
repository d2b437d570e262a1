package sandvault.session;

import java.io.IOException;
import java.util.List;
import sandvault.plan.EntryStep;

/** A way to reach the account and have it carry out a plan. */
public interface Transport {
    List<String> command(SupervisedDirectory directory) throws IOException;

    /** What the entry script does before its other steps. */
    default List<EntryStep> firstSteps() {
        return List.of();
    }

    /** Runs when the command has ended, before what is left of the session is ended. */
    default void afterCommand() {}

    /** What to tell the user when the account was never reached. */
    String advice(SupervisedDirectory directory);
}
