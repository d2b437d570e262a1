package sandvault.snapshot;

import java.io.IOException;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import sandvault.os.Handle;

/** Files and folders that are opened to their owner for a moment. A session can close them, to keep an undo out. */
final class Openings {
    private final Deque<Map.Entry<String, Integer>> modes = new ConcurrentLinkedDeque<>();

    void open(Handle holder, String name, String path, int mode, int needed) throws IOException {
        if ((mode & needed) != needed) {
            holder.setMode(name, (mode | needed) & 07777);
            modes.push(Map.entry(path, mode & 07777));
        }
    }

    /** The innermost first. */
    void closeAgain(Cursor cursor) throws IOException {
        while (!modes.isEmpty()) {
            var last = modes.pop();
            cursor.holder(last.getKey()).setMode(cursor.name(last.getKey()), last.getValue());
        }
    }
}
