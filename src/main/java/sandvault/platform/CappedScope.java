package sandvault.platform;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import sandvault.plan.EntryStep;

/** The group of processes, yet to be started, whose memory and processor time the system caps for one session. */
public interface CappedScope {
    /** The words that go before a command, so that it runs in the scope. */
    List<String> commandPrefix();

    /** Has the entry script refuse to go on unless the caps are in force for it. */
    EntryStep check();

    /** How many processes the kernel has killed in it for lack of memory. 0 while the scope does not exist. */
    long memoryKills();

    /** Runs the listener whenever that count may have changed, until the result is closed. */
    Closeable watchMemory(Runnable listener) throws IOException;
}
