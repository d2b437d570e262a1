package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The API keys of one vault that {@code sv key set} stores. Each is a file that only the host user can read. */
public record StoredApiKeys(Host host, Vault vault) {
    private static final String FORMAT = "format 1\n";

    /**
     * Has a subscription's tokens, one on each line. The first format never counts as a subscription by its name alone,
     * as it may hold the API key of any service.
     */
    private static final String SUBSCRIPTION_FORMAT = "format 2\n";

    public List<String> names() throws IOException {
        var names = new ArrayList<String>();
        for (Path file : Disk.list(folder())) {
            names.add(String.valueOf(file.getFileName()));
        }
        names.removeIf(name -> !ApiKey.isName(name));
        return names;
    }

    public boolean holds(Subscription subscription) throws IOException {
        Path file = folder().resolve(subscription.keyName());
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (var input = Files.newInputStream(file)) {
            return format(input).equals(SUBSCRIPTION_FORMAT);
        }
    }

    public void set(String name, InputStream input) throws IOException {
        write(name, Secret.read(input, "stdin"));
    }

    /** Removes an API key or a subscription's tokens, and returns whether there was one. */
    public boolean remove(String name) throws IOException {
        Optional<Subscription> subscription = Subscription.named(name);
        boolean mayBeRefreshed = subscription.isPresent() && holds(subscription.get());
        return mayBeRefreshed ? exclusively(() -> delete(name)) : delete(name);
    }

    void write(String name, String secret) throws IOException {
        Disk.replace(preparedFolder().resolve(name), FORMAT + secret + "\n", 0600);
    }

    void setSubscription(Subscription subscription, List<String> tokens) throws IOException {
        var _ = preparedFolder();
        Lock.holding(lock(), () -> {}, () -> writeSubscription(subscription, tokens));
    }

    /** The caller works {@link #exclusively}. */
    void writeSubscription(Subscription subscription, List<String> tokens) throws IOException {
        Disk.replace(
                preparedFolder().resolve(subscription.keyName()),
                SUBSCRIPTION_FORMAT + String.join("\n", tokens) + "\n",
                0600);
    }

    /** Keeps other processes from refreshing, replacing or removing a subscription meanwhile. */
    <T> T exclusively(Lock.Query<T> query) throws IOException {
        return Lock.getting(lock(), () -> {}, query);
    }

    String read(String name) throws IOException {
        Path file = folder().resolve(name);
        if (!Files.exists(file)) {
            throw new Failure("none is stored. Run `" + vault.command("key set " + name) + "`.");
        }
        try (var input = Files.newInputStream(file)) {
            String format = format(input);
            if (format.equals(SUBSCRIPTION_FORMAT)) {
                throw new Failure(
                        "the token of a subscription is stored under that name, and is sent to no other service. Run `"
                                + vault.command("key set " + name) + "`.");
            }
            if (!format.equals(FORMAT)) {
                throw new Failure(file + " is damaged, or a newer sv wrote it. Set the API key again.");
            }
            return Secret.read(input, file.toString());
        }
    }

    /** Returns the token for requests, and then the refresh token if there is one. */
    List<String> readSubscription(Subscription subscription) throws IOException {
        if (!holds(subscription)) {
            return List.of(read(subscription.keyName()));
        }
        Path file = folder().resolve(subscription.keyName());
        List<String> tokens =
                new String(Files.readAllBytes(file), UTF_8).lines().skip(1).toList();
        if (tokens.isEmpty() || !tokens.stream().allMatch(token -> token.matches("[ -~]+"))) {
            throw new Failure(file + " is damaged. Run `" + vault.command("key set " + subscription.keyName()) + "`.");
        }
        return tokens;
    }

    private boolean delete(String name) throws IOException {
        boolean removed = Files.deleteIfExists(folder().resolve(name));
        if (Disk.deleteIfEmpty(folder())) {
            Disk.deleteIfEmpty(Disk.parent(folder()));
        }
        return removed;
    }

    private static String format(InputStream input) throws IOException {
        return new String(input.readNBytes(FORMAT.length()), UTF_8);
    }

    private Path preparedFolder() throws IOException {
        Path folder = vault.trust()
                .require(folder(), folder() + " lies where a sandbox can read it. Keep XDG_STATE_HOME outside.")
                .path();
        Disk.chmod(Files.createDirectories(Disk.parent(folder)), 0700);
        return Files.createDirectories(folder);
    }

    private Path lock() {
        return host.stateFolder().resolve("api-keys.lock");
    }

    private Path folder() {
        return host.stateFolder().resolve("api-keys").resolve(vault.name().text());
    }
}
