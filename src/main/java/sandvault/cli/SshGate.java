package sandvault.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.agent.Launchers;
import sandvault.home.UserSetup;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.Platform;
import sandvault.platform.SshRules;
import sandvault.session.Extension;
import sandvault.session.Request;
import sandvault.session.Session;
import sandvault.session.StartFolder;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;
import sandvault.ssh.LoginVariables;
import sandvault.ssh.SshSession;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/**
 * The entry point that sshd runs, as the host user, to learn which keys may enter. It also plans a plain login, which
 * so gets the policy of this moment, even as the first thing after a reboot.
 */
public final class SshGate {
    private SshGate() {}

    public static void main(String[] arguments) {
        Main.exitAfter(() -> {
            Host host = LoginVariables.restore(Host.current());
            VaultContext context =
                    VaultContext.of(Platform.current(), host, Image.running(), new VaultName(arguments[0]));
            // The setting may be newer than the build, and would run the sandbox's code before anything of ours.
            List<String> keys =
                    SshRules.readsUsersVariables() ? List.of() : new AuthorizedKeys(host, context.vault()).lines();
            // Anyone can get this far, so a stranger's key causes no more work.
            if (keys.stream().anyMatch(line -> line.contains(arguments[1]) || line.contains("cert-authority"))) {
                plan(context);
                new Console(0).print(String.join("\n", keys) + "\n");
            }
            return 0;
        });
    }

    private static void plan(VaultContext context) throws IOException {
        Reporter silent = (_, _) -> {};
        Vault vault = context.vault();
        context.platform().remountAfterReboot(vault, context.copy(), silent);
        try {
            Optional<Installation> installation = Installation.read(vault);
            if (context.reasonToBuild().isPresent() || !new ProbeRecord(vault).covers(installation.orElseThrow())) {
                // sshd does not give us the user's variables.
                throw new Failure(
                        "the sandbox is not ready. Run `" + vault.explicitCommand("build") + "` on the host.");
            }
            List<Extension> extensions =
                    List.of(new UserSetup(), new Launchers(Optional.empty(), false, false), new SshSession(false));
            var request = new Request(new StartFolder(vault.workspace(), false), List.of(), true, 0, false, extensions);
            new Session(SettingsFile.load(context), request, silent).leaveStanding();
        } catch (Failure failure) {
            Session.refuseStanding(vault, failure.text());
        }
    }
}
