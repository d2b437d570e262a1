package sandvault.secret;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Fields;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.vault.Host;

/**
 * The secrets that a launch has found through a symlink or a hard link. A session can remove a symlink, after which no search
 * would find them again.
 */
public record RememberedSecrets(Host host) {
    private static final String FORMAT = "1";

    /** Called before a session with that policy starts. */
    public void addFrom(Policy policy, Reporter reporter) throws IOException {
        var found = new ArrayList<Path>();
        for (Rule rule : policy.rules()) {
            if (Secrets.isIndirect(rule)) {
                found.add(rule.path());
            }
        }
        if (found.isEmpty() || read().containsAll(found)) {
            return;
        }
        Files.createDirectories(host.stateFolder());
        Lock.holding(host.buildLock(), () -> reporter.notice("waiting for another sv to finish building"), () -> {
            var fields = new Properties();
            fields.setProperty("format", FORMAT);
            for (Path path : Stream.concat(read().stream(), found.stream()).toList()) {
                if (!Files.notExists(path)) {
                    fields.setProperty(path.toString(), "");
                }
            }
            Disk.replace(file(), Fields.text(fields, "Secrets that a symlink or a hard link has led to"), 0600);
        });
    }

    List<Path> read() throws IOException {
        var paths = new ArrayList<Path>();
        if (Files.exists(file())) {
            for (String name : Fields.read(file(), FORMAT, "Upgrade this sv, or delete that file.")
                    .stringPropertyNames()) {
                if (name.startsWith("/")) {
                    paths.add(Path.of(name));
                }
            }
        }
        return paths;
    }

    private Path file() {
        return host.stateFolder().resolve("linked-secrets");
    }
}
