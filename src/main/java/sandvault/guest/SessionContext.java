package sandvault.guest;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import sandvault.config.Settings;
import sandvault.os.Image;
import sandvault.plan.SessionVariables;
import sandvault.platform.Platform;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** The vault as a process inside one of its sessions finds it. */
public final class SessionContext {
    private SessionContext() {}

    /** From the session's environment variables, as the account's name may be shortened and the records are out of sight. */
    public static VaultContext of(Platform platform, Host host) {
        String name = host.variable(SessionVariables.VAULT);
        Vault vault = platform.layout()
                .vault(host.variable(SessionVariables.OWNER), name.isEmpty() ? VaultName.DEFAULT : new VaultName(name));
        return new VaultContext(platform, host, vault.forCaller(host), Image.running(), Settings.NONE);
    }

    /** With the session's copy of the settings, whose names the host has already held against its commands. */
    public static VaultContext withSettings(VaultContext context) throws IOException {
        Path file = Path.of(context.host().variable(SessionVariables.SETTINGS));
        return file.isAbsolute() && Files.exists(file, NOFOLLOW_LINKS)
                ? context.with(Settings.read(file, context.vault().name().text(), Image.running(), Set.of()))
                : context;
    }
}
