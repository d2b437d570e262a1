package sandvault.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import sandvault.config.ApiKey;
import sandvault.config.Settings;
import sandvault.network.Secret;
import sandvault.network.StoredApiKeys;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.session.Draft;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

final class SettingsFile {
    private SettingsFile() {}

    static Path of(Host host) {
        return host.isInsideSession()
                ? Path.of(host.variable(Draft.SETTINGS))
                : host.settingsFolder().resolve("config.toml");
    }

    /** The sandbox with the user's settings. Inside a session those are the session's copy. */
    static VaultContext load(VaultContext context) throws IOException {
        Settings settings = read(context);
        if (context.host().isInsideSession()) {
            return context.with(settings);
        }
        var stored = new ArrayList<>(new StoredApiKeys(context.host(), context.vault()).names());
        for (ApiKey key : settings.keys()) {
            stored.remove(key.name());
        }
        return context.with(Secret.keptOut(context.with(settings.withKeys(ApiKey.builtIn(stored, Image.running())))));
    }

    private static Settings read(VaultContext context) throws IOException {
        Host host = context.host();
        Path file = of(host);
        if (!file.isAbsolute() || isAbsent(file)) {
            return Settings.NONE;
        }
        if (!host.isInsideSession()) {
            String refusal = file + " lies where the sandbox can change it. Keep it outside the shares and "
                    + context.vault().workspace() + ".";
            file = context.trust().require(file, refusal).path();
        }
        return Settings.read(file, context.vault().name().text(), Image.running(), Command.reservedWords());
    }

    /** Settings that are there but out of reach must not count as none. */
    private static boolean isAbsent(Path file) {
        Path above = file;
        while (!Files.exists(above, NOFOLLOW_LINKS)) {
            above = Disk.parent(above);
        }
        if (!above.equals(file) && (!Files.exists(above) || (Files.isDirectory(above) && !Files.isExecutable(above)))) {
            throw new Failure("cannot look for the settings, as " + above + " is closed or is a broken link.");
        }
        return !above.equals(file);
    }
}
