package sandvault.os;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How the kernel resolves an absolute path. Whoever can replace one of its steps decides where it leads. No file is
 * opened on the way.
 *
 * @param symlinks the symlinks that are followed
 * @param detours the folders that are entered, and left again by {@code ..}
 * @param end where it leads, or would lead if its missing steps were folders
 * @param inaccessible the first folder that lacks execute permission, past which the rest is a guess
 */
public record Route(List<Path> symlinks, List<Path> detours, Path end, Optional<Path> inaccessible) {
    private static final int MAX_SYMLINKS = 40;
    private static final int MAX_STEPS = 256;

    public static Route of(Path path) {
        var symlinks = new ArrayList<Path>();
        var detours = new ArrayList<Path>();
        Optional<Path> inaccessible = Optional.empty();
        var rest = new ArrayDeque<Path>();
        for (Path name : path) {
            rest.add(name);
        }
        Path done = Path.of("/");
        for (int steps = 1; !rest.isEmpty(); steps++) {
            if (steps > MAX_STEPS) {
                throw new Failure("the path that begins /" + path.subpath(0, Math.min(path.getNameCount(), 8))
                        + " takes more than " + MAX_STEPS + " steps. Shorten it, or the symlinks in it.");
            }
            Path name = rest.removeFirst();
            Path next = done.resolve(name).normalize();
            if (name.toString().equals("..")) {
                detours.add(done);
            }
            try {
                if (symlinks.size() < MAX_SYMLINKS
                        && Files.readAttributes(next, BasicFileAttributes.class, NOFOLLOW_LINKS)
                                .isSymbolicLink()) {
                    Path target = Files.readSymbolicLink(next);
                    symlinks.add(next);
                    for (int i = target.getNameCount() - 1; i >= 0; i--) {
                        rest.addFirst(target.getName(i));
                    }
                    next = target.isAbsolute() ? Path.of("/") : done;
                }
            } catch (AccessDeniedException e) {
                inaccessible = inaccessible.isPresent() ? inaccessible : Optional.of(done);
            } catch (IOException missing) {
                // A missing step is treated as a folder, since someone could make one there.
            }
            done = next;
        }
        return new Route(spelledAsOnDisk(symlinks), spelledAsOnDisk(detours), spelledAsOnDisk(done), inaccessible);
    }

    private static List<Path> spelledAsOnDisk(List<Path> paths) {
        var spelled = new ArrayList<Path>();
        for (Path path : paths) {
            spelled.add(spelledAsOnDisk(path));
        }
        return List.copyOf(spelled);
    }

    /** Returns the path in the letter case that it has on disk. macOS ignores case, but Path's comparisons do not. */
    private static Path spelledAsOnDisk(Path path) {
        return Files.isSymbolicLink(path) ? Disk.real(Disk.parent(path)).resolve(path.getFileName()) : Disk.real(path);
    }
}
