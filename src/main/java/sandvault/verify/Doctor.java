package sandvault.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.Finding;
import sandvault.platform.RootOwnership;
import sandvault.platform.SshServerSettings;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

/** Looks at the machine and the installation, and changes nothing. */
public record Doctor(VaultContext context) {

    public List<Finding> findings() throws IOException {
        Vault vault = context.vault();
        var findings = new ArrayList<>(context.platform().diagnostics().examineMachine(vault, context.copy()));
        for (var tool : new TreeMap<>(
                        Map.of("git", "Agents need it for most work.", "curl", "Installers are fetched with it."))
                .entrySet()) {
            if (Programs.find(tool.getKey()).isEmpty()) {
                findings.add(Finding.warning(tool.getKey(), "it is not installed", "Install it. " + tool.getValue()));
            }
        }
        if (context.host().hasStrictUmask()) {
            findings.add(Finding.warning(
                    "umask",
                    "%03o can hide tools that you install from the sandbox"
                            .formatted(context.host().umask()),
                    "Run `" + vault.command("--fix-permissions") + "` after installing one."));
        }
        Optional<String> reason = context.reasonToBuild();
        if (reason.isPresent()) {
            findings.add(Finding.problem("installation", reason.get(), "Run `" + vault.command("build") + "`."));
            return findings;
        }
        Installation installation = Installation.read(vault).orElseThrow();
        findings.add(
                new ProbeRecord(vault).covers(installation)
                        ? Finding.ok("installation", "build " + installation.build() + " has passed its probes")
                        : Finding.problem(
                                "installation",
                                "it has not passed its probes",
                                "Run `" + vault.command("build") + "`."));
        findings.add(sudo());
        damagedScript().ifPresent(findings::add);
        RootOwnership.fault(context.copy()).ifPresent(findings::add);
        if (SshServerSettings.readsUsersVariables()) {
            findings.add(Finding.warning(
                    "sshd",
                    "it has PermitUserEnvironment on, so SSH logins to the account are disabled",
                    "Turn that off, and run `" + vault.command("build --rebuild") + "`."));
        }
        findings.addAll(context.platform().diagnostics().examineInstallation(vault, context.copy(), installation));
        List<Share> usable = new Shares(vault)
                .usable(
                        new Shares(vault).read(),
                        (_, warning) -> findings.add(Finding.warning(
                                "share",
                                warning.replaceFirst("^warning: ", "").split("\\. (?=Share|Restore|Run)", 2)[0],
                                warning.replaceFirst("(?s).*\\. (?=Share|Restore|Run)", ""))));
        for (Share share : usable) {
            findings.add(Finding.ok(
                    share.noun(),
                    share.path() + (share.isWritable() ? " is writable" : " is read-only") + share.limitation()));
            context.platform().diagnostics().examineShare(share, context.host()).ifPresent(findings::add);
        }
        return findings;
    }

    private Optional<Finding> damagedScript() throws IOException {
        Image original = Image.running();
        for (Path folder : List.of(original.libexec(""), original.guest(""))) {
            for (Path script : Disk.list(folder)) {
                Path copy = context.copy().root().resolve(original.root().relativize(script));
                if (Files.isRegularFile(script) && (!Files.isReadable(copy) || Files.mismatch(script, copy) >= 0)) {
                    return Optional.of(Finding.problem(
                            "installation",
                            copy + " is missing or damaged",
                            "Run `" + context.vault().command("build --rebuild") + "`."));
                }
            }
        }
        return Optional.empty();
    }

    /** The entry script's error message shows that sudo got as far as running it. */
    private Finding sudo() throws IOException {
        List<String> command = context.platform().entry().command(context.vault(), context.copy(), SessionIds.NONE);
        String said = Programs.run(Programs.builder(command)).output();
        return said.contains("There is no plan")
                ? Finding.ok("sudo", "it starts sessions with no password")
                : Finding.problem(
                        "sudo",
                        "it does not start a session (" + said + ")",
                        "Run `" + context.vault().command("build --rebuild")
                                + "`, and look for a later rule in sudoers that overrides ours.");
    }
}
