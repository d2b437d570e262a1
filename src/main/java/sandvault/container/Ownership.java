package sandvault.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Launch;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.session.InternalSession;
import sandvault.session.Service;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Scope;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

/**
 * Makes the user the owner of what containers have written. A container's users other than root write with the account's
 * subordinate ids, and the user could neither read, undo nor delete such files.
 */
public final class Ownership implements Service {
    /** guest/containers/init.pl reports this line before any process gets the subordinate ids. */
    private static final String ENGINE_STARTED = "subordinate ids\n";

    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final VaultContext context;
    private final Reporter reporter;
    private String ownId = "";

    public Ownership(VaultContext context, Reporter reporter) {
        this.context = context;
        this.reporter = reporter;
    }

    /** Whether a session with containers is running, or has left work to do. It costs a launch one system call. */
    public static boolean isPending(Host host) {
        return Files.isDirectory(WrittenFolders.directory(host));
    }

    @Override
    public Launch start(Launch launch) throws IOException {
        var folders = new ArrayList<Path>();
        for (Rule rule : launch.policy().rules()) {
            if (rule.access() == Access.WRITE) {
                folders.add(rule.path());
            }
        }
        Path directory = WrittenFolders.directory(context.host());
        var _ = context.trust().require(directory, directory + " lies where the sandbox can change it.");
        ownId = launch.places().id();
        locked(new WrittenFolders(directory.resolve(ownId), context.vault().name(), Instant.now(), folders)::store);
        return launch;
    }

    @Override
    public void close() {
        restore();
    }

    /** Does the work for every session that has ended, in any vault. What fails is reported, and tried again next time. */
    public void restore() {
        Host host = context.host();
        if (!isPending(host)
                || context.trust().check(WrittenFolders.directory(host)).isEmpty()) {
            return;
        }
        try {
            locked(() -> {
                List<WrittenFolders> all = WrittenFolders.all(host, reporter);
                for (WrittenFolders written : all) {
                    restore(written, all);
                }
            });
        } catch (Failure | IOException failure) {
            reporter.notice("warning: files that containers wrote may not be yours yet: " + Failure.textOf(failure));
        }
    }

    private void restore(WrittenFolders written, List<WrittenFolders> all) throws IOException {
        if (isRunning(written)) {
            return;
        }
        VaultContext ofVault = VaultContext.of(context.platform(), context.host(), Image.running(), written.vault());
        // Root has done the work if it has removed the vault.
        if (hadNoEngine(written) || !context.platform().containers().wasSetUp(ofVault.vault())) {
            written.delete();
            return;
        }
        Optional<String> reason = ofVault.reasonToBuild();
        if (reason.isPresent()) {
            reporter.notice("files that containers wrote become yours after `"
                    + ofVault.vault().command("build") + "`, as " + reason.get() + ".");
            return;
        }
        // A database that is running would lose access to its files.
        var inUse = new LinkedHashSet<Path>();
        for (WrittenFolders other : all) {
            if (isRunning(other) && !hadNoEngine(other)) {
                inUse.addAll(other.folders());
            }
        }
        WrittenFolders left = written.leftBy(inUse);
        var due = new ArrayList<>(written.folders());
        due.removeAll(left.folders());
        if (!due.isEmpty()) {
            changeOwner(ofVault, due, left.folders(), written.started());
        }
        left.store();
        List<String> waiting = left.folders().stream()
                .filter(folder -> !folder.equals(ofVault.vault().home()))
                .map(Text::oneLine)
                .toList();
        if (written.sessionId().equals(ownId) && !waiting.isEmpty()) {
            reporter.notice("another session still has containers in " + String.join(", ", waiting)
                    + ". Files there that belong to a container's user become yours when that session ends.");
        }
    }

    private void changeOwner(VaultContext ofVault, List<Path> folders, List<Path> skipped, Instant since)
            throws IOException {
        Vault whole = ofVault.vault().with(Scope.WHOLE_VAULT);
        // By the record, since a share counts as unusable while a container's user owns its top folder.
        var shares = new ArrayList<Share>();
        for (Share share : new Shares(whole).read()) {
            if (!share.isWritable() || !folders.contains(share.path())) {
                continue;
            }
            if (share.id().isAt(share.path())) {
                shares.add(share);
            } else {
                warnOfMove(share, whole);
            }
        }
        Vault vault = whole.with(shares, whole.neighbours());
        context.platform().health().remountAfterReboot(vault, ofVault.copy(), reporter);
        var arguments = new ArrayList<>(List.of(
                "take-over",
                ImageStore.folder(vault).toString(),
                Long.toString(since.getEpochSecond()),
                context.host().isRoot() ? "ug" : "u"));
        skipped.forEach(folder -> arguments.add(folder.toString()));
        arguments.add("--");
        // Root has done the work in a share that it has withdrawn.
        folders.stream().filter(vault::holds).forEach(folder -> arguments.add(folder.toString()));
        try (var _ = reporter.progress("making you the owner of what containers wrote", PATIENCE)) {
            int status = InternalSession.onContainerFiles(ofVault.with(vault), arguments)
                    .capture(List.of(), reporter)
                    .status();
            if (status != 0) {
                throw new Failure("the session that was to change their owner ended with status " + status
                        + ". The next launch tries again.");
            }
        }
    }

    /** No session can reach the folder any more. Root still can, when it withdraws the old path. */
    private void warnOfMove(Share share, Vault vault) {
        String path = Text.oneLine(share.path());
        reporter.notice(
                "warning: " + path + " is gone or has moved, so files that containers wrote in it may not be yours. `"
                        + vault.command("unshare " + Text.shellWord(path)) + "` returns them"
                        + (share.isProject() ? ", and so does `sv init` in its new place." : "."));
    }

    private boolean isRunning(WrittenFolders written) throws IOException {
        // This process's own session may never have started.
        return !written.sessionId().equals(ownId)
                && directoryOf(written).isRunningOrStarting(context.platform().processStarts());
    }

    /** Without the session's directory, as after a reboot, nothing tells. */
    private boolean hadNoEngine(WrittenFolders written) throws IOException {
        SessionDirectory directory = directoryOf(written);
        return !directory.read(SessionDirectory.REPORT).contains(ENGINE_STARTED)
                && (written.sessionId().equals(ownId) || isRunning(written))
                && directory.description().isPresent();
    }

    private SessionDirectory directoryOf(WrittenFolders written) {
        return SessionDirectory.of(
                context.platform().layout().vault(context.host().user(), written.vault()), written.sessionId());
    }

    private void locked(Lock.Work work) throws IOException {
        Files.createDirectories(context.host().stateFolder());
        Lock.holding(context.host().buildLock(), () -> reporter.step("waiting for another sv"), work);
    }
}
