package sandvault.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of a project that tools on the host run, as {@code runs-on-host.txt} lists them. */
public final class RunsOnHost {
    private static final String FILE = "/runs-on-host.txt";
    private static final List<Kind> KINDS = read();

    /**
     * One kind of file. Its parents are the folders that its patterns begin with: a symlink in the place of one can
     * supply the rest of the path.
     */
    private record Kind(String name, Pattern paths, Pattern parents) {}

    private RunsOnHost() {}

    /** Returns the kind of a path, which is relative to the project's top folder. */
    public static Optional<String> kindOf(String path, boolean isSymlink) {
        return KINDS.stream()
                .filter(kind -> kind.paths().matcher(path).find()
                        || (isSymlink && kind.parents().matcher(path).find()))
                .map(Kind::name)
                .findFirst();
    }

    private static List<Kind> read() {
        try (var input = Objects.requireNonNull(RunsOnHost.class.getResourceAsStream(FILE))) {
            // Not TOML, whose parser would take longer than all else at the end of a session.
            var kinds = new ArrayList<Kind>();
            for (String paragraph : new String(input.readAllBytes(), UTF_8).split("\n\n", -1)) {
                if (!paragraph.startsWith("#")) {
                    String[] parts = paragraph.split(":\n", 2);
                    kinds.add(kind(parts[0], List.of(parts[1].strip().split("\\s+", -1))));
                }
            }
            return kinds;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Kind kind(String name, List<String> globs) {
        Stream<String> parents =
                globs.stream().filter(glob -> glob.contains("/")).map(glob -> glob.split("/", 2)[0]);
        return new Kind(name, pattern(globs.stream(), "(/|\\z)"), pattern(parents, "\\z"));
    }

    /** The pattern ignores letter case, as a Mac's disk does. */
    private static Pattern pattern(Stream<String> globs, String end) {
        String choices = globs.map(glob -> glob.replace(".", "\\.")
                        .replace("*", "[^/]*")
                        .replace("{", "(?:")
                        .replace(',', '|')
                        .replace('}', ')'))
                .collect(Collectors.joining("|"));
        return Pattern.compile("(?i)(?:^|/)(?:" + choices + ")" + end);
    }
}
