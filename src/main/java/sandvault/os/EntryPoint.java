package sandvault.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;

/** Turns the outcome of a program's work into one message and an exit status. */
public final class EntryPoint {

    public interface Work {
        int run() throws IOException;
    }

    private EntryPoint() {}

    public static void exitAfter(Work work) {
        int status;
        try {
            status = work.run();
        } catch (Failure failure) {
            status = report(failure);
        } catch (IOException e) {
            status = report(Failure.of(e));
        } catch (UncheckedIOException | InvalidPathException e) {
            status = report(new Failure(String.valueOf(e.getMessage())));
        }
        System.out.flush();
        // System.exit is not used, because it looks for a logger first.
        Runtime.getRuntime().halt(status);
    }

    private static int report(Failure failure) {
        if (!failure.text().isEmpty()) {
            new Console(0).notice(failure.text());
        }
        return 1;
    }
}
