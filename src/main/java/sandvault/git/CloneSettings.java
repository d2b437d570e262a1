package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Parcel;
import sandvault.repository.ConfigText;
import sandvault.repository.Repository;

/**
 * Gives a clone the user's git settings, as files in its .git that its configuration includes.
 *
 * @param place where the clone lies once it is in the workspace
 */
record CloneSettings(Path place, UserGitSettings settings) {
    private static final String FOLDER = ".git/sandvault";

    /** No git may run in the staging folder after this, as it would read a file that a session can make. */
    void writeTo(Path staged) throws IOException {
        Path folder = Files.createDirectories(staged.resolve(FOLDER));
        for (var file : files().entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        var entries = new ArrayList<>(List.of(staged.resolve(".git")));
        entries.addAll(Repository.at(staged.resolve(".git")).submoduleEntries());
        for (Path entry : entries) {
            Files.writeString(
                    Repository.at(entry).gitFolder().resolve("config"),
                    ConfigText.of(List.of(Map.entry("include.path", included()))),
                    StandardOpenOption.APPEND);
        }
    }

    /** Starts sessions only if the clone has other settings. */
    void sendIfChanged(InClone inside) throws IOException {
        var changed = new ArrayList<Parcel.Entry>();
        files().forEach((name, text) -> {
            byte[] bytes = text.getBytes(UTF_8);
            if (!Disk.readUntrusted(place.resolve(FOLDER).resolve(name), bytes.length + 1)
                    .equals(Optional.of(text))) {
                changed.add(new Parcel.Entry(FOLDER + "/" + name, 0644, () -> new ByteArrayInputStream(bytes)));
            }
        });
        if (!changed.isEmpty() && Files.isDirectory(place.resolve(".git"), NOFOLLOW_LINKS)) {
            inside.run("include", included());
            inside.deliver(changed);
        }
    }

    private Map<String, String> files() {
        return settings.asFilesIn(place.resolve(FOLDER));
    }

    private String included() {
        return place.resolve(FOLDER).resolve(UserGitSettings.FILE).toString();
    }
}
