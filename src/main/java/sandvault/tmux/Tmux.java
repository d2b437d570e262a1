package sandvault.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sandvault.config.Version;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;

/** The commands for one session's tmux server. */
public record Tmux(VaultContext context, TrustedPath program, TmuxFolder folder) {
    private static final Version OLDEST = new Version("3.2");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The size of the screen until a terminal is attached. */
    private static final List<String> FIRST_SIZE = List.of("-x", "120", "-y", "40");

    /** All that the server gets of the user's environment. The supervisor gets the whole in its {@link Handover}. */
    private static final Set<String> SERVER_VARIABLES =
            Set.of("HOME", "LANG", "LC_ALL", "LC_CTYPE", "TERMINFO", "TERMINFO_DIRS", "XDG_STATE_HOME");

    public static Tmux of(VaultContext context, TmuxFolder folder) {
        TrustedPath program = context.userPrograms()
                .find("tmux", context.platform().system().systemPath())
                .orElseThrow(() -> new Failure("a detachable session needs tmux " + OLDEST.text()
                        + " or later, which is not installed. Install it and try again."));
        return new Tmux(context, program, folder);
    }

    /** Shows the session on this process's terminal until the user detaches or the session ends. */
    public void attach() throws IOException {
        Optional<String> complaint = attachAs(context.host().variable("TERM"));
        // As over SSH from a terminal whose description this machine lacks. Nearly all of those understand xterm's
        // sequences.
        if (complaint
                .filter(text -> text.contains("missing or unsuitable terminal") || text.contains("terminfo"))
                .isPresent()) {
            complaint = attachAs("xterm-256color");
        }
        if (complaint.isPresent() && isRunning()) {
            throw new Failure(
                    "tmux cannot show session " + folder.shortId() + ", which keeps running: " + complaint.get());
        }
    }

    /** The screen and so many lines above it as plain text, or an empty string if tmux has gone. */
    public String screen(int linesAbove) throws IOException {
        String text = run("capture-pane", "-p", "-J", "-S", "-" + linesAbove).orElse("");
        return Text.printable(
                text.lines().map(line -> line.stripTrailing() + "\n").collect(Collectors.joining()));
    }

    /** Whether the server still has the session. */
    public boolean isRunning() throws IOException {
        return folder.hasServer() && run("has-session").isPresent();
    }

    public void requireRecentVersion() throws IOException {
        String said = Programs.run(context.userPrograms().builder(program, List.of("-V")))
                .output();
        Matcher number = Pattern.compile("\\d+\\.\\d+").matcher(said);
        if (number.find() && new Version(number.group()).isBefore(OLDEST)) {
            throw new Failure("a detachable session needs tmux " + OLDEST.text() + " or later, and " + program + " is "
                    + said + ".");
        }
    }

    /**
     * Starts the server, with one pane that runs the command.
     *
     * @param reports the named pipe that is told of the bell
     */
    void start(String title, List<String> command, Path reports) throws IOException {
        var arguments = new ArrayList<>(List.of(
                "-f",
                Image.running().libexec("tmux.conf").toString(),
                "new-session",
                "-d",
                "-s",
                folder.shortId(),
                "-n",
                title));
        arguments.addAll(FIRST_SIZE);
        String limit = Image.running().libexec("limit-tmux").toString();
        arguments.addAll(List.of(limit, "off"));
        arguments.addAll(command);
        ProcessBuilder builder = builder(arguments);
        builder.command().addAll(0, List.of(limit, "on"));
        builder.environment().keySet().retainAll(SERVER_VARIABLES);
        builder.environment().put("PATH", String.join(":", Programs.SYSTEM_FOLDERS));
        builder.environment().put("SV_REPORTS", reports.toString());
        List<String> prefix =
                context.platform().system().outlastingLogins(context.host(), "sandvault-tmux-" + folder.shortId());
        if (!prefix.isEmpty()) {
            builder.command().addAll(0, Programs.builder(prefix).command());
        }
        Programs.Result result = Programs.run(builder);
        if (!result.succeeded()) {
            throw new Failure(
                    ("tmux ended with status " + result.status() + ", so nothing ran. " + result.output()).strip());
        }
    }

    /** Returns the output of a command, or empty if it failed. */
    Optional<String> run(String... command) throws IOException {
        return Programs.runWithin(builder(List.of(command)), PATIENCE)
                .filter(Programs.Result::succeeded)
                .map(Programs.Result::output);
    }

    /** Returns what tmux said if it failed. */
    private Optional<String> attachAs(String terminalType) throws IOException {
        boolean hasAllColours =
                Set.of("truecolor", "24bit").contains(context.host().variable("COLORTERM"));
        ProcessBuilder builder = builder(
                        hasAllColours ? List.of("-T", "RGB", "attach-session") : List.of("attach-session"))
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("TERM", terminalType);
        Process client = builder.start();
        String complaint = new String(client.getErrorStream().readAllBytes(), UTF_8).strip();
        return Programs.await(client) == 0 || complaint.isEmpty() ? Optional.empty() : Optional.of(complaint);
    }

    private ProcessBuilder builder(List<String> arguments) {
        var words = new ArrayList<>(List.of("-u", "-S", folder.serverSocket().toString()));
        words.addAll(arguments);
        ProcessBuilder builder = context.userPrograms().builder(program, words);
        // These name the user's own tmux, inside which this one works like any other program.
        builder.environment().keySet().removeAll(Set.of("TMUX", "TMUX_PANE"));
        return builder;
    }
}
