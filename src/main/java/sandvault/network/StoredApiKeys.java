package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.config.ApiKey;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The API keys of one vault that {@code sv key set} stores. Each is a file that only the host user can read. */
public record StoredApiKeys(Host host, Vault vault) {
    private static final String FORMAT = "format 1\n";

    public List<String> names() throws IOException {
        var names = new ArrayList<String>();
        for (Path file : Disk.list(folder())) {
            names.add(String.valueOf(file.getFileName()));
        }
        names.removeIf(name -> !ApiKey.isName(name));
        return names;
    }

    public void set(String name, InputStream input) throws IOException {
        String secret = Secret.read(input, "stdin");
        Path folder = vault.trust()
                .require(folder(), folder() + " lies where a sandbox can read it. Keep XDG_STATE_HOME outside.")
                .path();
        Disk.chmod(Files.createDirectories(Disk.parent(folder)), 0700);
        Files.createDirectories(folder);
        Disk.replace(folder.resolve(name), FORMAT + secret + "\n", 0600);
    }

    /** Removes an API key, and returns whether there was one. */
    public boolean remove(String name) throws IOException {
        boolean removed = Files.deleteIfExists(folder().resolve(name));
        if (Disk.deleteIfEmpty(folder())) {
            Disk.deleteIfEmpty(Disk.parent(folder()));
        }
        return removed;
    }

    String read(String name) throws IOException {
        Path file = folder().resolve(name);
        if (!Files.exists(file)) {
            throw new Failure("none is stored. Run `" + vault.command("key set " + name) + "`.");
        }
        try (var input = Files.newInputStream(file)) {
            if (!new String(input.readNBytes(FORMAT.length()), UTF_8).equals(FORMAT)) {
                throw new Failure(file + " is damaged, or a newer sv wrote it. Set the API key again.");
            }
            return Secret.read(input, file.toString());
        }
    }

    private Path folder() {
        return host.stateFolder().resolve("api-keys").resolve(vault.name().text());
    }
}
