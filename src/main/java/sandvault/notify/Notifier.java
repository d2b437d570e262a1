package sandvault.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sandvault.config.Supervision;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;

/** Hands events to the user's command, or else to the desktop. It prints nothing, as the terminal is the program's. */
public final class Notifier {
    private static final Duration COMMAND_LIMIT = Duration.ofSeconds(10);
    private static final Duration DESKTOP_LIMIT = Duration.ofSeconds(3);

    private final VaultContext context;
    private final Supervision settings;
    private volatile Optional<String> problem = Optional.empty();

    public Notifier(VaultContext context) {
        this.context = context;
        this.settings = context.settings().supervision();
    }

    public boolean hasCommand() {
        return !settings.notifyCommand().isEmpty();
    }

    /** Fails if the user's command could not be run, which they should learn before they walk away. */
    public void checkCommand() {
        if (hasCommand() && !settings.events().isEmpty()) {
            var _ = command();
        }
    }

    /** Says why no notification could reach the user, if they want any. */
    public Optional<String> obstacle() {
        if (hasCommand() || settings.events().isEmpty()) {
            return Optional.empty();
        }
        List<String> words = context.platform().system().notificationCommand(context.host(), "", "");
        if (words.isEmpty()) {
            return Optional.of("there is no desktop here");
        }
        return context.userPrograms().find(words.getFirst()).isPresent()
                ? Optional.empty()
                : Optional.of(words.getFirst() + " is not installed");
    }

    /** Returns once the program has ended, or has been killed for taking too long. */
    public void send(Event event) {
        if (!settings.events().contains(event.kind())) {
            return;
        }
        try {
            if (hasCommand()) {
                runCommand(event);
            } else {
                showOnDesktop(event);
            }
        } catch (Failure | IOException e) {
            problem = hasCommand() ? Optional.of(Failure.textOf(e)) : Optional.empty();
        }
    }

    /** The last way in which the user's command has failed. A desktop may well have no notifications, so that is no problem. */
    public Optional<String> problem() {
        return problem;
    }

    private ProcessBuilder command() {
        try {
            return context.userPrograms().builder(settings.notifyCommand());
        } catch (Failure failure) {
            throw new Failure("notify.command cannot be run: " + failure.text());
        }
    }

    private void runCommand(Event event) throws IOException {
        Process process =
                silent(command()).redirectInput(ProcessBuilder.Redirect.PIPE).start();
        // On a thread, as a command that reads nothing would block a write of more than the pipe holds.
        Thread.ofPlatform().daemon().start(() -> write(event.json(), process));
        if (!Programs.endsWithin(process, COMMAND_LIMIT)) {
            throw new Failure("notify.command did not end within " + COMMAND_LIMIT.toSeconds() + " seconds.");
        }
        if (process.exitValue() != 0) {
            throw new Failure("notify.command ended with status " + process.exitValue() + ".");
        }
    }

    private static void write(String json, Process process) {
        try (var input = process.getOutputStream()) {
            input.write(json.getBytes(UTF_8));
        } catch (IOException unread) {
            // The command need not read its input.
        }
    }

    private void showOnDesktop(Event event) throws IOException {
        List<String> words = context.platform()
                .system()
                .notificationCommand(context.host(), event.title(), Text.printable(event.message()));
        Optional<TrustedPath> program =
                words.isEmpty() ? Optional.empty() : context.userPrograms().find(words.getFirst());
        if (program.isPresent()) {
            Process process = silent(context.userPrograms().builder(program.get(), words.subList(1, words.size())))
                    .start();
            var _ = Programs.endsWithin(process, DESKTOP_LIMIT);
        }
    }

    private static ProcessBuilder silent(ProcessBuilder builder) {
        return builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.DISCARD);
    }
}
