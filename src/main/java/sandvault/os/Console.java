package sandvault.os;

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

/** All that {@code sv} says goes to stderr. Stdout is for results and for the program. */
public record Console(int verbosity) implements Prompter {

    /** Parses the value of SV_VERBOSE. */
    public static int verbosityOf(String value) {
        try {
            return value.isEmpty() ? 0 : Math.clamp(Long.parseLong(value), 0, 99);
        } catch (NumberFormatException e) {
            return 1;
        }
    }

    @Override
    public void say(int level, String text) {
        if (verbosity >= level) {
            passOn("sv: " + Text.printable(text));
        }
    }

    @Override
    public void passOn(String line) {
        ElapsedTime.printAbove(line);
    }

    @Override
    public Closeable progress(String text, Duration patience) {
        return ElapsedTime.showAfter(patience, () -> {
            boolean onTerminal = isTerminal(2);
            if (!text.isEmpty()) {
                say(onTerminal ? 0 : 1, text);
            }
            return onTerminal;
        });
    }

    @Override
    public boolean readsTerminal() throws IOException {
        return isTerminal(0);
    }

    public void print(String result) {
        try {
            // System.out is not used, because it hides write errors.
            new FileOutputStream(FileDescriptor.out).write(result.getBytes(UTF_8));
        } catch (IOException e) {
            // A broken pipe only means that a reader such as head has all that it wants.
            if (!"Broken pipe".equals(e.getMessage())) {
                throw new Failure("cannot write the output: " + e.getMessage());
            }
        }
    }

    @Override
    public void mute() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }

    @SuppressWarnings("SystemConsoleNull") // In Java 25, System.console() can return null again.
    @Override
    public boolean isTerminal() {
        java.io.Console console = System.console();
        return console != null && console.isTerminal();
    }

    @Override
    public boolean hasOneDestination() throws IOException {
        return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    }

    /** Returns stdin, or on a terminal one line that is read without echo. */
    public InputStream secretInput(String question) throws IOException {
        if (!readsTerminal()) {
            return System.in;
        }
        if (!isTerminal()) {
            throw new Failure("an API key that is typed would show, as stdout is not the terminal. "
                    + "Pipe the API key in, or redirect nothing.");
        }
        char[] typed = Objects.requireNonNull(System.console()).readPassword("%s", question);
        String line = typed == null ? "" : new String(typed);
        if (line.strip().equals("{")) {
            discardPastedLines();
            throw new Failure("a file cannot be pasted here. Redirect it to stdin.");
        }
        return new ByteArrayInputStream(line.getBytes(UTF_8));
    }

    /** The shell would run them, and keep them in its history. */
    private static void discardPastedLines() throws IOException {
        do {
            var _ = System.in.readNBytes(System.in.available());
            Programs.pause(200);
        } while (System.in.available() > 0);
    }

    /** Asks on stdout. The caller has checked that a user is at the terminal. */
    public boolean agrees(String question) {
        print(Text.printable(question) + " [y/N] ");
        return String.valueOf(IO.readln()).strip().equalsIgnoreCase("y");
    }

    /** Returns the line that the user types, or an empty one at the end of the input. The caller has checked that a user is there. */
    public String ask(String question) {
        print("sv: " + Text.printable(question) + " ");
        return Objects.requireNonNullElse(IO.readln(), "");
    }

    @Override
    public boolean confirm(String question) throws IOException {
        if (!readsTerminal()) {
            return true;
        }
        System.err.print("sv: " + Text.printable(question) + " [y/N] ");
        String answer = IO.readln();
        return answer != null && Set.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT));
    }

    /**
     * Asks until the user types the start of one of the answers, or only Enter for the first. The caller has checked
     * that a user is at the terminal.
     */
    public String choose(String question, List<String> answers) {
        List<String> initials =
                answers.stream().map(answer -> answer.substring(0, 1)).toList();
        String keys = String.join("/", initials);
        while (true) {
            print("sv: " + question + " [" + keys.substring(0, 1).toUpperCase(Locale.ROOT) + keys.substring(1) + "] ");
            String typed = IO.readln();
            if (typed == null) {
                throw new Failure("nothing was changed");
            }
            for (String answer : answers) {
                if (answer.startsWith(typed.strip().toLowerCase(Locale.ROOT))) {
                    return answer;
                }
            }
            print("sv: Type " + String.join(" or ", answers) + ", or press Ctrl-C.\n");
        }
    }

    private static boolean isTerminal(int descriptor) throws IOException {
        return Programs.await(Programs.builder(List.of("test", "-t", "" + descriptor))
                        .inheritIO()
                        .start())
                == 0;
    }
}
