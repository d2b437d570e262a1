package sandvault.os;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Speaks to the user, and also hands each notice to an observer. */
public record ObservedPrompter(Prompter user, Consumer<String> observer) implements Prompter {
    @Override
    public void say(int level, String text) {
        if (level == 0) {
            observer.accept(text);
        }
        user.say(level, text);
    }

    @Override
    public Closeable progress(String text, Duration patience) {
        return user.progress(text, patience);
    }

    @Override
    public int verbosity() {
        return user.verbosity();
    }

    @Override
    public boolean isTerminal() {
        return user.isTerminal();
    }

    @Override
    public boolean readsTerminal() throws IOException {
        return user.readsTerminal();
    }

    @Override
    public boolean confirm(String question) throws IOException {
        return user.confirm(question);
    }

    @Override
    public boolean hasOneDestination() throws IOException {
        return user.hasOneDestination();
    }

    @Override
    public void passOn(String line) {
        user.passOn(line);
    }

    @Override
    public void mute() {
        user.mute();
    }
}
