package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A real terminal, 200 by 50, with a user's interactive bash in it: tmux on a private socket. */
final class Terminal implements AutoCloseable {
    static final String PROMPT = "host>";

    private final Path socket;
    private final Function<Object[], Command> asUser;

    Terminal(HostUser user) {
        this(user.home(), user::command);
    }

    Terminal(HostUser user, Namespace namespace) {
        this(user.home(), words -> namespace.enter(user.command(words)));
    }

    Terminal(SimulatedMacUser user) {
        this(user.home(), user::command);
    }

    private Terminal(Path home, Function<Object[], Command> asUser) {
        this.asUser = asUser;
        socket = home.resolve(Scratch.name());
        tmux("-f", "/dev/null", "new-session", "-d", "-x", 200, "-y", 50)
                .args("env", "PS1=" + PROMPT + " ", "bash", "--norc", "--noprofile")
                .output();
        awaitPrompt();
    }

    /** Types a line and Enter. */
    Terminal type(String line) {
        return fill(line).press("Enter");
    }

    /** Answers one yes-or-no question after the other. */
    Terminal answer(String... answers) {
        for (String answer : answers) {
            Await.untilAsserted(() -> assertThat(screen()).endsWith("[y/N]"));
            String asked = screen();
            type(answer).await(asked + " " + answer);
        }
        return this;
    }

    Terminal fill(String text) {
        tmux("send-keys", "-l", "--", text).output();
        return this;
    }

    /** Agents take an Enter that comes right after other keys for part of a paste. */
    Terminal submitAfterPause() {
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
        return press("Enter");
    }

    /** Presses a key, named as tmux does: {@code C-c}. */
    Terminal press(String key) {
        tmux("send-keys", key).output();
        return this;
    }

    /** Pastes as a terminal does: marked as a paste, if the program has asked for that. */
    Terminal paste(String text) {
        tmux("load-buffer", "-").stdin(text).output();
        tmux("paste-buffer", "-p").output();
        return this;
    }

    /** What the window shows now, without the lines above it. */
    String window() {
        return tmux("capture-pane", "-p").output();
    }

    Terminal resize(int columns, int rows) {
        tmux("resize-window", "-x", columns, "-y", rows).output();
        return this;
    }

    /** All that was shown so far, the echo of typed lines included. */
    String screen() {
        return tmux("capture-pane", "-p", "-J", "-S", "-").output();
    }

    Terminal await(String text) {
        Await.untilAsserted(() -> assertThat(screen()).contains(text));
        return this;
    }

    /** Waits for a line that matches as a whole, which the echo of a typed command does not. */
    Terminal awaitLine(String regex) {
        Pattern line = Pattern.compile("^(?:" + regex + ") *$", Pattern.MULTILINE);
        Await.untilAsserted(() -> assertThat(screen()).containsPattern(line));
        return this;
    }

    /** Waits until the host's shell is ready for the next command. */
    Terminal awaitPrompt() {
        Await.untilAsserted(() -> assertThat(screen()).endsWith(PROMPT));
        return this;
    }

    /** Hangs up, as closing the window does. */
    @Override
    public void close() {
        tmux("kill-server").run();
    }

    private Command tmux(Object... arguments) {
        return asUser.apply(new Object[] {"tmux", "-S", socket}).args(arguments).env("LANG", "C.UTF-8");
    }
}
