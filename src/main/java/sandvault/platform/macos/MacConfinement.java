package sandvault.platform.macos;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Text;
import sandvault.plan.EntryStep;
import sandvault.platform.Confinement;
import sandvault.platform.HostSockets;
import sandvault.platform.Namespaces;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/** Confines with a Seatbelt profile. */
final class MacConfinement implements Confinement {

    @Override
    public String name() {
        return "Seatbelt";
    }

    @Override
    public Optional<Namespaces> namespaces() {
        return Optional.empty();
    }

    @Override
    public boolean hasNetworkNamespaces() {
        return false;
    }

    @Override
    public Policy policy(Vault vault, Host host, Image copy, boolean confined) {
        return confined ? MacRules.confined(vault, host, copy) : MacRules.unconfined();
    }

    /** Seatbelt already denies the sockets in read-only folders, so only writable ones are searched. */
    @Override
    public Policy enforceable(Policy wanted, Vault vault) throws IOException {
        if (!wanted.network().isRestricted()) {
            return wanted;
        }
        List<Path> writable = HostSockets.foldersOf(vault);
        writable.retainAll(vault.writable());
        return wanted.with(HostSockets.hiding(HostSockets.search(writable, List.of()).stream()
                .filter(wanted::shows)
                .toList()));
    }

    @Override
    public Policy withBrowser(Policy policy) {
        return policy.confined() ? policy.with(new Allowance.LaunchServices()) : policy;
    }

    @Override
    public Path temporaryFolder(Vault vault, Policy policy, String sessionId) {
        // The path is short, because a socket's path is limited to about 100 bytes.
        return Path.of("/private/tmp/sv-" + SessionDirectory.shortId(sessionId));
    }

    @Override
    public Path hiddenPublicFolder() {
        return MacLayout.SHARED;
    }

    @Override
    public String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) {
        if (!policy.confined()) {
            return "; With -x there is no profile.\n";
        }
        Seatbelt.Profile profile = Seatbelt.render(policy);
        var text = new StringBuilder();
        profile.parameters().forEach((name, path) -> text.append("; -D " + name + "=" + Text.oneLine(path) + "\n"));
        return text + profile.text();
    }

    @Override
    public String remedy(String complaint, Vault vault) {
        if (complaint.contains("sandbox_apply")) {
            return "macOS allows no sandbox inside another. Run sv from an ordinary terminal.";
        }
        return complaint.contains("sandbox-exec")
                ? "This macOS does not take the profile. Report that, with the file that `sv doctor --report` writes."
                : "Run `" + vault.command("build --rebuild") + "`.";
    }

    @Override
    public List<EntryStep> entrySteps(Policy policy, Vault vault, Image copy, Path temporaryFolder, boolean overSsh) {
        var command = new ArrayList<String>();
        if (policy.confined()) {
            Seatbelt.Profile profile = Seatbelt.render(policy);
            command.addAll(List.of("/usr/bin/sandbox-exec", "-p", profile.text()));
            profile.parameters().forEach((name, path) -> command.addAll(List.of("-D", name + "=" + path)));
        }
        return List.of(new EntryStep.UseSeatbelt(vault.home(), temporaryFolder, command));
    }
}
