package sandvault.cli;

import java.util.List;
import sandvault.launch.PlainLogin;
import sandvault.os.Console;
import sandvault.os.EntryPoint;
import sandvault.os.Image;
import sandvault.platform.SshServerSettings;
import sandvault.platform.detect.Platforms;
import sandvault.session.VaultContext;
import sandvault.ssh.AuthorizedKeys;
import sandvault.ssh.LoginVariables;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

/**
 * The entry point that sshd runs, as the host user, to learn which SSH keys may enter. It also plans a plain login.
 */
public final class SshGate {
    private SshGate() {}

    public static void main(String[] arguments) {
        EntryPoint.exitAfter(() -> {
            Host host = LoginVariables.restore(Host.current());
            VaultContext context =
                    VaultContext.of(Platforms.current(), host, Image.running(), new VaultName(arguments[0]));
            // The setting may be newer than the build, and would run the sandbox's code before anything of ours.
            List<String> keys = SshServerSettings.readsUsersVariables()
                    ? List.of()
                    : new AuthorizedKeys(host, context.vault()).lines();
            // Anyone can get this far, so a stranger's key causes no more work.
            if (keys.stream().anyMatch(line -> line.contains(arguments[1]) || line.contains("cert-authority"))) {
                new PlainLogin(context, Invocation.SETTINGS).plan();
                new Console(0).print(String.join("\n", keys) + "\n");
            }
            return 0;
        });
    }
}
