package sandvault.project;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Disk;

/** Finds the presets that a project's lock files and manifests call for. It goes by their names, and reads none of them. */
final class LockFiles {
    private static final Map<String, Pattern> NAMES_BY_PRESET = Map.of(
            "@npm",
                    Pattern.compile(
                            "package(-lock)?\\.json|npm-shrinkwrap\\.json|yarn\\.lock|pnpm-lock\\.yaml|bun\\.lockb?"),
            "@pypi", Pattern.compile("(uv|poetry|pdm|Pipfile)\\.lock|py(lock|project)\\.toml|requirements.*\\.txt"),
            "@crates", Pattern.compile("Cargo\\.(lock|toml)"),
            "@go", Pattern.compile("go\\.(sum|mod)"),
            "@maven", Pattern.compile("pom\\.xml|gradle\\.lockfile|build\\.gradle(\\.kts)?"));

    /** Their manifests are those of other people's code. */
    private static final Pattern SKIPPED_FOLDERS = Pattern.compile("\\..*|node_modules|vendor|target|venv|third_party");

    /** Deep enough for a monorepo's packages/NAME/package.json. */
    private static final int DEPTH = 2;

    private static final int MAX_FOLDERS = 1000;

    private LockFiles() {}

    static List<String> presetsFor(Path project) {
        var presets = new TreeSet<String>();
        List<Path> folders = List.of(project);
        for (int depth = 0; depth <= DEPTH; depth++) {
            var below = new ArrayList<Path>();
            for (Path entry : folders.stream()
                    .limit(MAX_FOLDERS)
                    .flatMap(LockFiles::entries)
                    .toList()) {
                String name = String.valueOf(entry.getFileName());
                NAMES_BY_PRESET.forEach((preset, names) -> {
                    if (names.matcher(name).matches()) {
                        presets.add(preset);
                    }
                });
                if (depth < DEPTH
                        && !SKIPPED_FOLDERS.matcher(name).matches()
                        && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
                    below.add(entry);
                }
            }
            folders = below;
        }
        return List.copyOf(presets);
    }

    private static Stream<Path> entries(Path folder) {
        try {
            return Disk.list(folder).stream();
        } catch (IOException unreadable) {
            return Stream.empty();
        }
    }
}
