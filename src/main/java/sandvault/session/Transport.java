package sandvault.session;

import java.io.IOException;
import java.util.List;

/** A way to reach the account and have it carry out a plan. */
public interface Transport {
    List<String> command(SupervisedDirectory directory) throws IOException;

    /** What to tell the user when the account was never reached. */
    String advice(SupervisedDirectory directory);
}
