package sandvault.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sandvault.container.Ownership;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.os.Prompter;
import sandvault.root.Main;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.ShareFile;
import sandvault.vault.Vault;

/** Runs one task of the root program, from a root-owned copy of this image, with one call of sudo. */
public record AsRoot(VaultContext context, Prompter prompter) {
    /** How long to wait for the rest of root's output. A service that a package has started may hold the pipe. */
    private static final Duration LAST_LINES = Duration.ofSeconds(2);

    public void run(String task, List<String> words) throws IOException {
        Lock.Work work = () -> check(
                task, Programs.await(builder(task, prompter.verbosity(), words).start()));
        // A session with containers that root ends must not start on their files until root has updated the records.
        if (Ownership.isPending(context.host())) {
            Lock.holding(context.host().buildLock(), () -> prompter.notice("waiting for another sv"), work);
        } else {
            work.run();
        }
    }

    /** The words for the task share. The folder is withdrawn first, in the same call of sudo. */
    public static List<String> sharing(List<Share> shares, Optional<Path> withdrawn) throws IOException {
        var words = new ArrayList<>(List.of(withdrawn.map(Path::toString).orElse("")));
        words.addAll(ShareFile.words(shares));
        return words;
    }

    /** If there are words of {@link #sharing}, root does that afterwards. */
    void build(int verbosity, BuildLog log, List<String> sharing, boolean forContainers) throws IOException {
        String task = forContainers ? Main.BUILD_FOR_CONTAINERS : "build";
        Process process =
                builder(task, verbosity, sharing).redirectError(Redirect.PIPE).start();
        var relay = CompletableFuture.runAsync(() -> process.errorReader(UTF_8)
                .lines()
                .forEach(line -> {
                    boolean shown = !line.startsWith(Main.LOG_ONLY);
                    log.add(shown ? line : "sv: " + line.substring(Main.LOG_ONLY.length()));
                    if (shown) {
                        prompter.passOn(line);
                    }
                }));
        int status = Programs.await(process);
        relay.completeOnTimeout(null, LAST_LINES.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        log.add("root's part ended with status " + status);
        check(task, status);
    }

    private ProcessBuilder builder(String task, int verbosity, List<String> words) throws IOException {
        Vault vault = context.vault();
        String refusal = "this sv lies in " + Image.running().origin() + ", where the sandbox can change it, so root "
                + "will not run it. Use a copy outside the workspace.";
        var image =
                new Image(vault.trust().require(Image.running().root(), refusal).path());
        var self = new UnixSystem();
        var command = new ArrayList<String>();
        if (self.getUid() != 0) {
            if (Programs.find("sudo").isEmpty()) {
                throw new Failure("sudo is missing. Have root install it and let " + vault.user() + " use it.");
            }
            command.addAll(List.of("sudo", "--"));
        }
        // As text, so that root runs no file that is the user's.
        command.addAll(List.of("/bin/sh", "-c", Files.readString(image.libexec("install-copy.sh")), "sv"));
        command.addAll(List.of(image.root().toString(), context.copy().root().toString(), task, vault.user()));
        command.addAll(List.of("" + (int) self.getUid(), "" + (int) self.getGid(), "" + verbosity, lowestId()));
        command.add(vault.name().text());
        command.addAll(words);

        var builder = Programs.builder(command).redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        // With no terminal, sudo can still ask through these.
        Map<String, String> variables = context.userPrograms().variables();
        variables.keySet().retainAll(List.of("SUDO_ASKPASS", "DISPLAY", "XAUTHORITY", "TERM"));
        builder.environment().putAll(variables);
        return builder;
    }

    private static void check(String task, int status) {
        if (status == Main.REPORTED) {
            throw Failure.alreadyReported();
        }
        if (status != 0) {
            throw new Failure((task.equals("share") ? "sharing the folder" : "`sv " + task + "`")
                    + " did not finish as root (status " + status
                    + "). It needs sudo once: run it again in a terminal, as a user who may use sudo.");
        }
    }

    private String lowestId() {
        String given = context.host().variable("SV_MIN_ID");
        if (!given.matches("([1-9]\\d{0,8})?")) {
            throw new Failure("SV_MIN_ID is " + given + ", and must be a number above 0 of at most nine digits.");
        }
        return given.isEmpty() ? "600" : given;
    }
}
