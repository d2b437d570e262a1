package sandvault.toolchain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.vault.Host;

/** The absolute folders of the user's PATH. It only looks: {@link UserPrograms} decides what may run on the host. */
public record SearchPath(List<Path> folders) {
    public static SearchPath of(Host host) {
        var folders = new ArrayList<Path>();
        for (Path folder : host.pathFolders()) {
            folders.add(folder.normalize());
        }
        return new SearchPath(folders);
    }

    public Optional<Path> find(String name) {
        for (Path folder : folders) {
            Path program = folder.resolve(name);
            if (Files.isExecutable(program) && Files.isRegularFile(program)) {
                return Optional.of(program);
            }
        }
        return Optional.empty();
    }
}
