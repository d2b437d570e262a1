package sandvault.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;

/** All that {@code sv} says goes to stderr. Stdout is for results and for the program. */
record Console(int verbosity) implements Reporter {
    @Override
    public void say(int level, String text) {
        if (verbosity >= level) {
            System.err.println("sv: " + Text.printable(text));
        }
    }

    /** On a terminal, says what is going on unless the result is closed soon. */
    Closeable progress(String text, Duration patience) {
        var done = new CountDownLatch(1);
        Thread.ofPlatform().daemon().start(() -> {
            try {
                if (!done.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                    say(isTerminal() ? 0 : 1, text);
                }
            } catch (InterruptedException e) {
                // Nobody interrupts it.
            }
        });
        return done::countDown;
    }

    void print(String result) {
        try {
            // Not System.out, which hides errors.
            new FileOutputStream(FileDescriptor.out).write(result.getBytes(UTF_8));
        } catch (IOException e) {
            // A reader such as head has all that it wants.
            if (!"Broken pipe".equals(e.getMessage())) {
                throw new Failure("cannot write the output: " + e.getMessage());
            }
        }
    }

    /** For a stderr on which a message would wait for ever. */
    void mute() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }

    /** Whether stdin and stdout are both a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Java 25 returns null again.
    boolean isTerminal() {
        java.io.Console console = System.console();
        return console != null && console.isTerminal();
    }

    /** Whether stdout and stderr are the same pipe, file or terminal. */
    boolean hasOneDestination() throws IOException {
        return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    }

    boolean readsTerminal() throws IOException {
        return Programs.await(
                        Programs.builder(List.of("test", "-t", "0")).inheritIO().start())
                == 0;
    }

    /** Stdin, or on a terminal one line that does not show as it is typed. */
    InputStream secretInput(String question) throws IOException {
        if (!readsTerminal()) {
            return System.in;
        }
        if (!isTerminal()) {
            throw new Failure(
                    "a key that is typed would show, as stdout is not the terminal. Pipe the key in, or redirect nothing.");
        }
        char[] typed = Objects.requireNonNull(System.console()).readPassword("%s", question);
        return new ByteArrayInputStream((typed == null ? "" : new String(typed)).getBytes(UTF_8));
    }

    /** Asks on stdout, of a user who is known to be there. */
    boolean agrees(String question) {
        print(Text.printable(question) + " [y/N] ");
        return String.valueOf(IO.readln()).strip().equalsIgnoreCase("y");
    }

    /** With no terminal on stdin there is nobody to ask, and the command itself is the consent. */
    boolean confirm(String question) throws IOException {
        if (!readsTerminal()) {
            return true;
        }
        System.err.print("sv: " + Text.printable(question) + " [y/N] ");
        String answer = IO.readln();
        return answer != null && Set.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT));
    }
}
