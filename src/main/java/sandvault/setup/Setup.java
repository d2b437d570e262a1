package sandvault.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.git.Skill;
import sandvault.home.StarterFiles;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Lock;
import sandvault.os.Prompter;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;
import sandvault.ssh.LoginVariables;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.verify.Verifier;

/** Makes the installation fit for a session. Only a full build asks for a password. */
public record Setup(VaultContext context, SetupOptions options, Prompter prompter) {

    public void ensure() throws IOException {
        ensureUnproved();
        prove();
        offerSkill();
    }

    /** Also has root record the shares, and withdraw a folder before that. With a build, one call of sudo does it all. */
    public void ensureAndShare(List<Share> shares, Optional<Path> withdrawn) throws IOException {
        List<String> sharing = AsRoot.sharing(shares, withdrawn);
        if (!buildIfDue(sharing)) {
            new AsRoot(context, prompter).run("share", sharing);
        }
        ensureMounts(context.in(
                        shares.stream()
                                .filter(Share::isProject)
                                .map(Share::path)
                                .findFirst(),
                        List.of())
                .vault());
        prove();
        offerSkill();
    }

    private void offerSkill() {
        try {
            if (options.mayChange()) {
                new Skill(context).offer();
            }
        } catch (IOException e) {
            // As in a home that a tool manages. No session needs it.
            prompter.step(
                    "cannot add the /sv skill for Claude Code: " + Failure.of(e).text());
        }
    }

    /** Without the probes that a new build has to pass. */
    public void ensureUnproved() throws IOException {
        var _ = buildIfDue(List.of());
        ensureMounts(context.vault());
    }

    private void ensureMounts(Vault vault) throws IOException {
        context.platform().health().remountAfterReboot(vault, context.copy(), prompter);
    }

    /** Returns whether root has run. */
    private boolean buildIfDue(List<String> sharing) throws IOException {
        context.platform().health().checkHost(context.host());
        context.vaults().refuseAnothersName(context.vault());
        if (options.containers().isPresent()) {
            context.platform()
                    .containers()
                    .require(context.vault(), options.containers().get());
        }
        Optional<String> reason = reasonToBuild();
        if (reason.isPresent() && !options.mayChange()) {
            throw new Failure(reason.get() + ", and --no-build forbids a change. Run `"
                    + context.vault().command(options.containers().isPresent() ? "build --containers" : "build")
                    + "`.");
        }
        checkUmask();
        if (new AuthorizedKeys(context.host(), context.vault()).check(prompter)) {
            LoginVariables.leave(context.host());
        }
        if (!options.rebuild() && reason.isEmpty()) {
            return false;
        }
        Files.createDirectories(context.host().stateFolder());
        return Lock.getting(
                context.host().buildLock(),
                () -> prompter.notice("waiting for another sv to finish building"),
                () -> build(sharing));
    }

    private Optional<String> reasonToBuild() throws IOException {
        Optional<String> reason = context.reasonToBuild();
        return reason.isEmpty() && options.containers().isPresent()
                ? context.platform().containers().missing(context.vault())
                : reason;
    }

    /** No session runs until the boundary of this build has been seen to hold. */
    private void prove() throws IOException {
        var probeRecord = new ProbeRecord(context.vault());
        Installation installation = Installation.read(context.vault())
                .orElseThrow(() -> new Failure("the sandbox was removed meanwhile. Run `"
                        + context.vault().command("build") + "`."));
        if (probeRecord.covers(installation)) {
            return;
        }
        prompter.step("probing the sandbox");
        BuildLog log = BuildLog.of(context);
        log.add("probing the sandbox");
        log.keepingErrors(this::probe);
        log.add("the probes passed");
        probeRecord.record(installation);
    }

    private void probe() throws IOException {
        List<String> faults = new Verifier(context.in(Optional.empty(), List.of()), prompter)
                .essentials().stream()
                        .filter(outcome -> !outcome.asPromised())
                        .map(outcome -> (outcome.worked() ? "can " : "cannot ")
                                + outcome.probe().claim())
                        .toList();
        if (!faults.isEmpty()) {
            throw new Failure("the installation is not complete, as a session " + String.join(", and ", faults)
                    + ". Run `" + context.vault().command("build --rebuild")
                    + "`. If that fails too, the sandbox does not hold on this machine.");
        }
    }

    private boolean build(List<String> sharing) throws IOException {
        // Another sv may have done it meanwhile.
        Optional<String> reason = reasonToBuild();
        if (reason.isEmpty() && !options.rebuild()) {
            return false;
        }
        boolean first = Installation.read(context.vault()).isEmpty();
        if (first) {
            options.newVaultNotice().ifPresent(prompter::notice);
        }
        reason.ifPresent(text -> prompter.notice(text + ". Building it, which needs root once."));
        BuildLog log = BuildLog.of(context);
        log.begin("sv " + Image.version() + " builds, as " + reason.orElse("--rebuild was given"));
        log.keepingErrors(() -> new AsRoot(context, prompter)
                .build(
                        Math.max(prompter.verbosity(), first ? 1 : 0),
                        log,
                        sharing,
                        options.containers().isPresent()));
        LoginVariables.leave(context.host());
        addStarterFiles(first);
        return true;
    }

    private void addStarterFiles(boolean firstBuild) {
        var files = new StarterFiles(context.vault());
        try {
            if (firstBuild) {
                files.addReadme();
            }
            files.addUserFolder();
        } catch (IOException e) {
            // No session needs them.
            prompter.step(
                    "cannot add the workspace's first files: " + Failure.of(e).text());
        }
    }

    private void checkUmask() {
        int umask = context.host().umask();
        if (!context.host().hasStrictUmask()) {
            return;
        }
        prompter.notice(
                options.fixingPermissions()
                        ? "using umask 022 for SandVault's own files"
                        : "your umask %03o can hide tools that you install from the sandbox. `%s` looks for that."
                                .formatted(umask, context.vault().command("--fix-permissions")));
    }
}
