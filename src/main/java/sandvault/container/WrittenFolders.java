package sandvault.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

/**
 * The stored list of the folders that a session's containers can write. It is written before the session starts, and lasts
 * until the files there are the user's, so that a later sv can finish what a killed one could not.
 *
 * @param started when the session started, to the second
 */
record WrittenFolders(Path file, VaultName vault, Instant started, List<Path> folders) {
    private static final String FORMAT = "1";
    private static final String FOLDER = "folder.";

    static Path directory(Host host) {
        return host.stateFolder().resolve("container-folders");
    }

    /** A file that cannot be read is reported and left as it is. */
    static List<WrittenFolders> all(Host host, Reporter reporter) throws IOException {
        var all = new ArrayList<WrittenFolders>();
        for (Path file : Disk.list(directory(host))) {
            // The others are the temporary files of an interrupted write.
            if (String.valueOf(file.getFileName()).startsWith(".")) {
                continue;
            }
            try {
                all.add(read(file));
            } catch (Failure | IOException | IllegalArgumentException | DateTimeException damaged) {
                reporter.notice("warning: " + Text.oneLine(file)
                        + " is damaged or comes from a newer sv, so files that containers wrote may not be yours. Upgrade sv, "
                        + "or delete the file and run `sv shell --containers -- docker ps` where the containers ran.");
            }
        }
        return all;
    }

    private static WrittenFolders read(Path file) throws IOException {
        Properties fields = Fields.read(file, FORMAT, "");
        var folders = new ArrayList<Path>();
        for (int i = 0; fields.containsKey(FOLDER + i); i++) {
            folders.add(Path.of(fields.getProperty(FOLDER + i)));
        }
        return new WrittenFolders(
                file,
                new VaultName(fields.getProperty("vault", VaultName.DEFAULT.text())),
                Instant.ofEpochSecond(Long.parseLong(fields.getProperty("started", ""))),
                folders);
    }

    String sessionId() {
        return String.valueOf(file.getFileName());
    }

    /** The folders that are still to be done when all is done but for those that are in use. */
    WrittenFolders leftBy(Collection<Path> inUse) {
        var left = new LinkedHashSet<Path>();
        for (Path folder : folders) {
            for (Path used : inUse) {
                if (folder.startsWith(used) || used.startsWith(folder)) {
                    left.add(folder.startsWith(used) ? folder : used);
                }
            }
        }
        return new WrittenFolders(file, vault, started, List.copyOf(left));
    }

    /** Stores the list, or deletes it if it is empty. */
    void store() throws IOException {
        if (folders.isEmpty()) {
            Files.deleteIfExists(file);
            Disk.deleteIfEmpty(Disk.parent(file));
            return;
        }
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        fields.setProperty("vault", vault.text());
        fields.setProperty("started", Long.toString(started.getEpochSecond()));
        for (int i = 0; i < folders.size(); i++) {
            fields.setProperty(FOLDER + i, folders.get(i).toString());
        }
        Disk.createPrivateFolders(Disk.parent(file));
        Disk.replace(file, Fields.text(fields, null), 0600);
    }

    void delete() throws IOException {
        new WrittenFolders(file, vault, started, List.of()).store();
    }
}
