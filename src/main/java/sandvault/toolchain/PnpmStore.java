package sandvault.toolchain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/**
 * pnpm records its store's path in {@code node_modules}, and refuses to go on with another. So a session in a project has
 * a symlink at the path of the host's store, which leads to a store in the account's home.
 *
 * @param onHost as the host's pnpm spells it
 */
public record PnpmStore(Path onHost, Path own) implements Feature {
    private static final int MAX_RECORD = 4 << 20;
    private static final String FIELD = "storeDir";

    /** Empty outside a project, and for a user who has no pnpm. */
    public static Optional<PnpmStore> of(Vault vault, Host host) {
        if (vault.scope().project().isEmpty()) {
            return Optional.empty();
        }
        Optional<Path> store = recordedIn(vault.scope().project().get(), vault);
        if (store.isEmpty() && SearchPath.of(host).find("pnpm").isPresent()) {
            store = Optional.of(usual(host));
        }
        return store.map(path -> new PnpmStore(path, vault.home().resolve(".local/share/pnpm/store")));
    }

    /** A store that the settings name stands. */
    @Override
    public Launch addTo(Launch launch) {
        if (launch.environment().variables().containsKey("npm_config_store_dir")) {
            return launch;
        }
        // pnpm reads the first up to version 10, and the second from then on.
        return launch.with(new SessionStep.MakePrivateFolder(own))
                .withKeptVariable("npm_config_store_dir", onHost)
                .withKeptVariable("pnpm_config_store_dir", onHost);
    }

    /** A session can write that record, so it counts only if it names a store that the host's pnpm has made. */
    private static Optional<Path> recordedIn(Path project, Vault vault) {
        String text = Disk.readUntrusted(project.resolve("node_modules/.modules.yaml"), MAX_RECORD)
                .orElse("");
        return storeIn(text)
                .filter(store -> Files.isDirectory(store.resolve("files"))
                        && vault.trust().check(store).isPresent())
                .map(Disk::parent);
    }

    /** The record is YAML or JSON, by the version of pnpm. The store's last name is the version of its format. */
    static Optional<Path> storeIn(String record) {
        int field = record.lastIndexOf(FIELD);
        String line = field < 0 ? "" : record.substring(field, (record + "\n").indexOf('\n', field));
        int start = line.indexOf('/');
        int end = line.length();
        while (end > 0 && !Character.isDigit(line.charAt(end - 1))) {
            end--;
        }
        return start < 0 || end < start || line.indexOf(0) >= 0 || !line.startsWith("/v", line.lastIndexOf('/'))
                ? Optional.empty()
                : Optional.of(Path.of(line.substring(start, end)).normalize());
    }

    private static Path usual(Host host) {
        for (String name : List.of("pnpm_config_store_dir", "npm_config_store_dir")) {
            if (host.variable(name).startsWith("/")) {
                return Path.of(host.variable(name)).normalize();
            }
        }
        Path data = host.folder("XDG_DATA_HOME", host.home().resolve(".local/share"));
        return host.folder("PNPM_HOME", data.resolve("pnpm")).resolve("store").normalize();
    }
}
