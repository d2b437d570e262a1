package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.git.Skill;
import sandvault.home.StarterFiles;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;
import sandvault.ssh.LoginVariables;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.verify.Verifier;

/** Makes the installation fit for a session. Only a full build asks for a password. */
record Setup(Invocation invocation) {

    void ensure() throws IOException {
        ensureUnproved();
        if (!invocation.isInsideSession()) {
            prove();
            offerSkill();
        }
    }

    private void offerSkill() {
        try {
            if (!invocation.line().has(Option.NO_BUILD)) {
                new Skill(invocation.context()).offer();
            }
        } catch (IOException e) {
            // As in a home that a tool manages. No session needs it.
            invocation
                    .console()
                    .step("cannot add the /sv skill for Claude Code: "
                            + Failure.of(e).text());
        }
    }

    void ensureUnproved() throws IOException {
        boolean rebuild = invocation.line().has(Option.REBUILD);
        if (invocation.isInsideSession()) {
            if (rebuild) {
                throw new Failure("a session cannot rebuild its sandbox. Run this on the host.");
            }
            return;
        }
        invocation.context().platform().checkHost(invocation.context().host());
        invocation.context().vaults().refuseAnothersName(invocation.context().vault());
        Optional<String> reason = invocation.context().reasonToBuild();
        if (reason.isPresent() && invocation.line().has(Option.NO_BUILD)) {
            throw new Failure(reason.get() + ", and --no-build forbids a change. Run `"
                    + invocation.context().vault().command("build") + "`.");
        }
        checkUmask();
        VaultContext context = invocation.context();
        if (new AuthorizedKeys(context.host(), context.vault()).check(invocation.console())) {
            LoginVariables.leave(context.host());
        }
        if (rebuild || reason.isPresent()) {
            Path lock = context.host().buildLock();
            Files.createDirectories(context.host().stateFolder());
            Lock.holding(
                    lock, () -> invocation.console().notice("waiting for another sv to finish building"), this::build);
        }
        context.platform().remountAfterReboot(context.vault(), context.copy(), invocation.console());
    }

    /** No session runs until the boundary of this build has been seen to hold. */
    private void prove() throws IOException {
        VaultContext context = invocation.context();
        var probeRecord = new ProbeRecord(context.vault());
        Installation installation = Installation.read(context.vault())
                .orElseThrow(() -> new Failure("the sandbox was removed meanwhile. Run `"
                        + context.vault().command("build") + "`."));
        if (probeRecord.covers(installation)) {
            return;
        }
        invocation.console().step("probing the sandbox");
        BuildLog log = BuildLog.of(context);
        log.add("probing the sandbox");
        log.keepingErrors(this::probe);
        log.add("the probes passed");
        probeRecord.record(installation);
    }

    private void probe() throws IOException {
        VaultContext context = invocation.context();
        List<String> faults = new Verifier(context, invocation.console())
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

    private void build() throws IOException {
        // Another sv may have done it meanwhile.
        Optional<String> reason = invocation.context().reasonToBuild();
        if (reason.isEmpty() && !invocation.line().has(Option.REBUILD)) {
            return;
        }
        boolean first = Installation.read(invocation.context().vault()).isEmpty();
        if (first) {
            nameNewVault();
        }
        reason.ifPresent(text -> invocation.console().notice(text + ". Building it, which needs root once."));
        BuildLog log = BuildLog.of(invocation.context());
        log.begin("sv " + Main.version() + " builds, as " + reason.orElse("--rebuild was given"));
        log.keepingErrors(
                () -> new AsRoot(invocation).build(Math.max(invocation.console().verbosity(), first ? 1 : 0), log));
        LoginVariables.leave(invocation.context().host());
        addStarterFiles(first);
    }

    private void addStarterFiles(boolean firstBuild) {
        var files = new StarterFiles(invocation.context().vault());
        try {
            if (firstBuild) {
                files.addReadme();
            }
            files.addUserFolder();
        } catch (IOException e) {
            // No session needs them.
            invocation
                    .console()
                    .step("cannot add the workspace's first files: "
                            + Failure.of(e).text());
        }
    }

    /** The name may be a typo, or come from a forgotten variable, or be meant for the agent. */
    private void nameNewVault() {
        invocation
                .line()
                .vault(invocation.context().host())
                .filter(choice -> !choice.typed() || invocation.line().has(Option.PROFILE))
                .ifPresent(choice -> invocation
                        .console()
                        .notice(choice + " names a new vault."
                                + (choice.typed() && Grammar.command(invocation.line()) == Command.AGENT
                                        ? " An agent's own --profile follows `--`."
                                        : "")));
    }

    private void checkUmask() {
        int umask = invocation.context().host().umask();
        if (!invocation.context().host().hasStrictUmask()) {
            return;
        }
        invocation
                .console()
                .notice(
                        invocation.line().has(Option.FIX_PERMISSIONS)
                                ? "using umask 022 for SandVault's own files"
                                : "your umask %03o can hide tools that you install from the sandbox. `%s` looks for that."
                                        .formatted(
                                                umask,
                                                invocation.context().vault().command("--fix-permissions")));
    }
}
