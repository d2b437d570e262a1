package sandvault.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.session.Journal;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** The side of the supervisor that runs in tmux. The command that started it waits until it is told how the start went. */
public final class Pane implements Closeable {
    /** How many lines above the screen are kept after the end. */
    private static final int KEPT_LINES = 2000;

    private static final int LOOKS_FOR_MARK = 20;

    /** tmux sets these for the terminal that the session really has. */
    private static final List<String> TERMINAL_VARIABLES = List.of("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION");

    private final TmuxFolder folder;
    private final SocketChannel starter;
    private final Handover handover;

    public Pane(TmuxFolder folder) throws IOException {
        this.folder = folder;
        this.starter = SocketChannel.open(UnixDomainSocketAddress.of(folder.handoverSocket()));
        this.handover = Handover.parse(Channels.newInputStream(starter).readAllBytes());
    }

    public Handover handover() {
        return handover;
    }

    /** The user as they were when they typed the command, but on this terminal. */
    public Host host(Host inTmux) {
        var variables = new HashMap<>(handover.variables());
        for (String name : TERMINAL_VARIABLES) {
            variables.compute(name, (_, _) -> inTmux.variables().get(name));
        }
        return new Host(
                inTmux.user(), inTmux.loginHome(), handover.workingFolder(), Map.copyOf(variables), inTmux.umask());
    }

    public void notice(String text) {
        reply(StartReply.Kind.NOTICE, text);
    }

    public void started() {
        reply(StartReply.Kind.STARTED, "");
    }

    /** Does nothing once the session has started. */
    public void failed(String text) {
        reply(StartReply.Kind.FAILED, text);
    }

    /** Keeps the program's last lines for {@code sv log}, as they vanish with tmux. */
    public void saveScreen(VaultContext context) {
        try {
            Tmux tmux = Tmux.of(context, folder);
            awaitOutput(tmux);
            String screen = tmux.screen(KEPT_LINES);
            if (!screen.isEmpty()) {
                Path file = new Journal(context.host()).screenFile(handover.sessionId());
                Disk.createPrivateFolders(Disk.parent(file));
                Disk.replace(file, screen, 0600);
            }
        } catch (Failure | IOException tmuxIsGoneOrDiskIsFull) {
            // The record and the snapshot matter more, and are yet to come.
        }
    }

    @Override
    public void close() throws IOException {
        starter.close();
        folder.remove();
    }

    /** Returns once tmux has read all that the program printed, which it has when a title that follows has arrived. */
    private void awaitOutput(Tmux tmux) throws IOException {
        String title = "session " + folder.shortId() + " has ended";
        try (var terminal = new FileOutputStream("/dev/tty")) {
            // The string terminator ends any sequence that the program has left open.
            terminal.write(("\033\\\033]2;" + title + "\033\\").getBytes(UTF_8));
        }
        for (int look = 0;
                look < LOOKS_FOR_MARK
                        && !tmux.run("display-message", "-p", "#{pane_title}")
                                .orElse(title)
                                .equals(title);
                look++) {
            Programs.pause(20);
        }
    }

    private synchronized void reply(StartReply.Kind kind, String text) {
        if (!starter.isOpen()) {
            return;
        }
        try {
            new StartReply(kind, text)
                    .write(new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(starter))));
            if (kind != StartReply.Kind.NOTICE) {
                starter.close();
            }
        } catch (IOException starterHasGone) {
            // Its terminal was closed, which a detachable session outlasts.
        }
    }
}
