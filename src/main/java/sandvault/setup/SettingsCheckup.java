package sandvault.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.platform.Finding;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;

/** What {@code sv doctor} finds in the settings folder that is valid, but may not do what the user meant. */
public record SettingsCheckup(VaultContext context) {
    private static final String SSH_KEYS = "SSH keys";

    public List<Finding> findings() throws IOException {
        return Stream.concat(sshKeys().stream(), agents().stream()).toList();
    }

    private List<Finding> sshKeys() throws IOException {
        var findings = new ArrayList<Finding>();
        var keys = new AuthorizedKeys(context.host(), context.vault());
        try {
            keys.check((_, text) -> findings.add(Finding.warning(SSH_KEYS, text, "")));
        } catch (Failure failure) {
            findings.add(Finding.problem(SSH_KEYS, failure.text(), "No session starts until then."));
        }
        List<String> vaults = context.vaults().all().stream()
                .map(vault -> vault.name().text())
                .toList();
        for (Path folder : keys.subfolders()) {
            if (!vaults.contains(String.valueOf(folder.getFileName()))) {
                findings.add(Finding.warning(
                        SSH_KEYS,
                        folder + " is named after no vault, so it opens none",
                        "`sv vaults` lists the names."));
            }
        }
        return findings;
    }

    private List<Finding> agents() throws IOException {
        List<String> builtIn = new Agents(context.agents().image(), Settings.NONE).builtInNames();
        return context.settings().agents().values().stream()
                .filter(agent -> !agent.isBuiltIn())
                .map(Agent::name)
                .filter(builtIn::contains)
                .map(name -> Finding.ok(
                        "settings",
                        "[agents." + name + "] replaces the built-in agent. With built_in = true it would extend it"))
                .toList();
    }
}
