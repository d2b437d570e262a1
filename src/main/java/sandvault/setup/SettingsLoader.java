package sandvault.setup;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.config.ApiKey;
import sandvault.config.GitHubSettings;
import sandvault.config.Selection;
import sandvault.config.Settings;
import sandvault.config.Subscription;
import sandvault.network.Allowed;
import sandvault.network.AllowedFile;
import sandvault.network.Secret;
import sandvault.network.StoredApiKeys;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Route;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

/**
 * Reads the user's settings, the entries of {@code sv allow} and the stored API keys, on the host.
 *
 * @param commandNames the words that no agent of the settings may take
 */
public record SettingsLoader(Set<String> commandNames) {
    public VaultContext load(VaultContext context) throws IOException {
        Settings settings = withAllowed(read(context), context);
        var stored = new StoredApiKeys(context.host(), context.vault());
        var names = new ArrayList<>(stored.names());
        for (ApiKey key : settings.keys()) {
            names.remove(key.name());
        }
        if (names.remove(GitHubSettings.KEY_NAME) && settings.github().isEmpty()) {
            settings = settings.with(GitHubSettings.ofStoredToken());
        }
        return context.with(Secret.keptOut(context.with(settings.withKeys(builtIn(names, stored, settings.keys())))));
    }

    /** Returns the built-in services and subscriptions among the names, which have a stored secret and no table. */
    private static List<ApiKey> builtIn(List<String> names, StoredApiKeys stored, List<ApiKey> defined)
            throws IOException {
        var services = new ArrayList<String>();
        var subscriptions = new ArrayList<ApiKey>();
        for (String name : names) {
            Optional<Subscription> subscription = Subscription.named(name);
            if (subscription.isEmpty()) {
                services.add(name);
            } else if (stored.holds(subscription.get())) {
                ApiKey.builtIn(subscription.get(), defined).ifPresent(subscriptions::add);
            }
        }
        var keys = new ArrayList<>(ApiKey.builtIn(services, Image.running()));
        keys.addAll(subscriptions);
        return keys;
    }

    private static Settings withAllowed(Settings settings, VaultContext context) throws IOException {
        Network network =
                context.vault().isInRestrictedProject() ? settings.network().restrictedByInit() : settings.network();
        var file = AllowedFile.of(context);
        Allowed allowed = file.read();
        if (allowed.hasEntries()) {
            var _ = context.trust().require(file.path(), file.path() + " lies where the sandbox can change it.");
            network = allowed.addTo(network);
        }
        return settings.with(network);
    }

    private Settings read(VaultContext context) throws IOException {
        Path file = context.host().settingsFile();
        if (isAbsent(file)) {
            return Settings.NONE;
        }
        String refusal = file + " lies where the sandbox can change it. Keep it outside the shares and "
                + context.vault().workspace() + ".";
        return Settings.read(
                context.trust().require(file, refusal).path(),
                new Selection(
                        context.vault().name().text(),
                        context.vault().scope().projectOfSettings(),
                        context.host().home(),
                        folder -> resolved(folder, context)),
                Image.running(),
                commandNames);
    }

    /** No symlink that a session could have made may choose which table applies. */
    private static Path resolved(Path folder, VaultContext context) {
        Route route = Route.of(folder);
        for (Path symlink : route.symlinks()) {
            if (context.trust().check(Disk.parent(symlink)).isEmpty()) {
                return symlink;
            }
        }
        return route.end();
    }

    /** Settings that are there but out of reach must not count as none. */
    private static boolean isAbsent(Path file) {
        Path above = file;
        while (!Files.exists(above, NOFOLLOW_LINKS)) {
            above = Disk.parent(above);
        }
        if (!above.equals(file) && (!Files.exists(above) || (Files.isDirectory(above) && !Files.isExecutable(above)))) {
            throw new Failure(
                    "cannot look for the settings, as " + above + " lacks execute permission or is a broken symlink.");
        }
        return !above.equals(file);
    }
}
