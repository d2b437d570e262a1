package sandvault.verify;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import sandvault.os.Failure;
import sandvault.policy.Access;

/**
 * A path as a session finds it.
 *
 * @param real where its symlinks lead in the session
 * @param granted what the kernel allows, or for a missing path in the nearest folder above it
 */
public record PathProbeResult(Path real, boolean exists, Access granted) {
    private static final int MAX_SYMLINKS = 40;

    /** Examines a path. This runs inside the session. */
    public static PathProbeResult of(Path path) throws IOException {
        var rest = new ArrayDeque<Path>();
        path.forEach(rest::add);
        Path done = Path.of("/");
        for (int symlinks = 0; !rest.isEmpty(); ) {
            if (!Files.isDirectory(done) || !Files.isExecutable(done)) {
                return new PathProbeResult(joined(done, rest), false, Access.NONE);
            }
            Path next = done.resolve(rest.removeFirst()).normalize();
            if (!Files.exists(next, NOFOLLOW_LINKS)) {
                // The kernel cannot resolve ".." from a folder that is missing.
                boolean lost = rest.contains(Path.of(".."));
                return new PathProbeResult(
                        joined(next, lost ? List.of() : rest), false, lost ? Access.NONE : granted(done));
            }
            if (!Files.isSymbolicLink(next)) {
                done = next;
            } else if (++symlinks > MAX_SYMLINKS) {
                throw new Failure(path + " leads through a loop of symlinks");
            } else {
                Path target = Files.readSymbolicLink(next);
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    rest.addFirst(target.getName(i));
                }
                done = target.isAbsolute() ? Path.of("/") : done;
            }
        }
        return new PathProbeResult(done, true, granted(done));
    }

    public static PathProbeResult parse(String text) {
        String[] fields = text.split(" ", 3);
        if (!text.matches("(?s)(true|false) (WRITE|READ|NONE) /.*")) {
            throw new Failure("the session gave no answer");
        }
        return new PathProbeResult(
                Path.of(fields[2]).normalize(), Boolean.parseBoolean(fields[0]), Access.valueOf(fields[1]));
    }

    public String text() {
        return exists + " " + granted + " " + real;
    }

    private static Access granted(Path path) {
        if (Files.isWritable(path) && (!Files.isDirectory(path) || Files.isExecutable(path))) {
            return Access.WRITE;
        }
        return Files.isReadable(path) ? Access.READ : Access.NONE;
    }

    private static Path joined(Path start, Collection<Path> names) {
        return names.stream()
                .takeWhile(name -> !name.toString().equals(".."))
                .reduce(start, Path::resolve)
                .normalize();
    }
}
