package sandvault.launch;

import java.util.ArrayList;
import java.util.List;
import sandvault.os.Text;

/** Collects what sv says once the program has ended, for a user who is not there to read it. */
final class ClosingMessages {
    private static final int MAX_MESSAGES = 100;
    private static final int MAX_LENGTH = 16_000;

    private final List<String> messages = new ArrayList<>();
    private boolean collecting;

    synchronized void begin() {
        collecting = true;
    }

    synchronized void add(String text) {
        if (collecting && !text.isEmpty() && messages.size() < MAX_MESSAGES) {
            messages.add(Text.abridged(Text.printable(text), MAX_LENGTH));
        }
    }

    synchronized List<String> all() {
        return List.copyOf(messages);
    }
}
