package sandvault.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sandvault.github.Denial;
import sandvault.github.Write;

/** What a session has written to GitHub, and what it was refused. */
public final class WriteLog {
    static final int MAX_ALLOWED = 1000;
    static final int MAX_REFUSED = 200;

    private final List<String> lines = new ArrayList<>();
    private final Runnable onChange;
    private int allowed;
    private int refused;

    interface Check<T> {
        T run() throws IOException;
    }

    WriteLog(Runnable onChange) {
        this.onChange = onChange;
    }

    /** Call it before the writes go out. Once the log is full it refuses them, so that none goes unlisted. */
    synchronized void allow(String repository, List<String> actions) throws Denial {
        if (allowed + actions.size() > MAX_ALLOWED) {
            var full = new Denial("this session has made its " + MAX_ALLOWED + " writes, which is the limit");
            actions.forEach(action -> refuse(repository, action, full.reason()));
            throw full;
        }
        allowed += actions.size();
        actions.forEach(action -> add(Write.allowed(repository, action)));
    }

    /** Returns the result of a check, and lists the write as refused if the check fails. */
    <T> T orRefused(String repository, String action, Check<T> check) throws IOException {
        try {
            return check.run();
        } catch (Denial | Refusal e) {
            refuse(repository, action, String.valueOf(e.getMessage()));
            throw e;
        }
    }

    synchronized void refuse(String repository, String action, String reason) {
        if (refused < MAX_REFUSED) {
            add(Write.refused(repository, action, reason));
        } else if (refused == MAX_REFUSED) {
            add(Write.refused("", "further requests", "only the first " + MAX_REFUSED + " refusals are listed"));
        }
        refused = Math.min(refused, MAX_REFUSED) + 1;
    }

    /** In the form that the session's record stores. */
    public synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    private void add(Write write) {
        lines.add(write.text());
        onChange.run();
    }
}
