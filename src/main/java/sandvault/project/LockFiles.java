package sandvault.project;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the presets that a project's lock files and manifests call for. It goes by their names, and reads none of them. */
final class LockFiles {
    private static final Map<String, List<String>> NAMES_BY_PRESET = Map.of(
            "@npm",
                    List.of(
                            "package.json",
                            "package-lock.json",
                            "npm-shrinkwrap.json",
                            "yarn.lock",
                            "pnpm-lock.yaml",
                            "bun.lock",
                            "bun.lockb"),
            "@pypi",
                    List.of(
                            "pyproject.toml",
                            "requirements.txt",
                            "uv.lock",
                            "poetry.lock",
                            "pdm.lock",
                            "Pipfile.lock",
                            "pylock.toml"),
            "@crates", List.of("Cargo.toml", "Cargo.lock"),
            "@go", List.of("go.mod", "go.sum"),
            "@maven", List.of("pom.xml", "build.gradle", "build.gradle.kts", "gradle.lockfile"));

    /** Their manifests are those of other people's code. */
    private static final Set<String> SKIPPED_FOLDERS =
            Set.of("node_modules", "vendor", "target", "venv", "third_party");

    /** Deep enough for a monorepo's packages/NAME/package.json. */
    private static final int DEPTH = 2;

    /** The most names on one level that are tried as folders, which takes a system call each. */
    private static final int MAX_TRIED = 2000;

    private LockFiles() {}

    static List<String> presetsFor(Path project) {
        var found = new HashSet<String>();
        List<Path> folders = List.of(project);
        for (int depth = 0; depth <= DEPTH; depth++) {
            var candidates = new ArrayList<Path>();
            for (Path folder : folders) {
                List<String> names = namesIn(folder);
                found.addAll(names);
                names.stream()
                        .filter(LockFiles::mayBeOwnFolder)
                        .limit(depth < DEPTH ? MAX_TRIED - candidates.size() : 0)
                        .forEach(name -> candidates.add(folder.resolve(name)));
            }
            folders = candidates.stream()
                    .filter(path -> Files.isDirectory(path, NOFOLLOW_LINKS))
                    .toList();
        }
        return NAMES_BY_PRESET.entrySet().stream()
                .filter(preset -> preset.getValue().stream().anyMatch(found::contains))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** A name with a dot is nearly always a file or a hidden folder. */
    private static boolean mayBeOwnFolder(String name) {
        return !name.contains(".") && !SKIPPED_FOLDERS.contains(name);
    }

    private static List<String> namesIn(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }
}
