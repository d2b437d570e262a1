package sandvault.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.notify.Notifier;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.platform.Finding;
import sandvault.policy.Caps;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;

/** What {@code sv doctor} finds in the settings folder that is valid, but may not do what the user meant. */
public record SettingsCheckup(VaultContext context) {
    private static final String SSH_KEYS = "SSH keys";

    public List<Finding> findings() throws IOException {
        return Stream.of(sshKeys(), agents(), unattended())
                .flatMap(List::stream)
                .toList();
    }

    /** What the settings ask of this machine for sessions that are left alone. Each would stop a launch. */
    private List<Finding> unattended() throws IOException {
        var findings = new ArrayList<Finding>();
        Caps caps = context.settings().limits().caps();
        if (caps.areSet()) {
            findings.add(trying(
                    "caps",
                    "this machine can enforce them",
                    () -> context.platform().system().cap(caps, "")));
        }
        if (new Notifier(context).hasCommand()) {
            findings.add(trying("notify", "its command can be run", () -> new Notifier(context).checkCommand()));
        }
        if (context.settings().supervision().detachable()) {
            findings.add(trying(
                    "tmux",
                    "it is installed",
                    () -> Tmux.of(context, TmuxFolder.of(context.vault(), SessionIds.NONE))));
        }
        return findings;
    }

    private static Finding trying(String subject, String ifFine, Lock.Work check) throws IOException {
        try {
            check.run();
            return Finding.ok(subject, ifFine);
        } catch (Failure failure) {
            return Finding.problem(subject, failure.text(), "Mend that, or remove the setting.");
        }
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
