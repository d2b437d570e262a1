package sandvault.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.FileId;
import sandvault.repository.Repository;

/** Finds a project that is no longer where its session ran, by the id of its folder. */
public final class MovedProjects {
    private static final int MAX_DEPTH = 3;
    private static final int MAX_FOLDERS = 20_000;

    private MovedProjects() {}

    /** The folder with that id among the given one and those above it. */
    public static Optional<Path> around(Path folder, FileId id) {
        for (Path above = folder; above != null && id.isUnique(); above = above.getParent()) {
            if (id.isAt(above)) {
                return Optional.of(above);
            }
        }
        return Optional.empty();
    }

    /** Looks up to three levels below each of the places, the upper levels first, and follows no symlink. */
    public static Optional<Path> below(List<Path> places, FileId id) {
        List<Path> level = places;
        int seen = 0;
        for (int depth = 0; depth < MAX_DEPTH && id.isUnique(); depth++) {
            var next = new ArrayList<Path>();
            for (Path place : level) {
                for (Path folder : foldersIn(place)) {
                    if (id.isAt(folder)) {
                        return Optional.of(folder);
                    }
                    if (++seen > MAX_FOLDERS) {
                        return Optional.empty();
                    }
                    next.add(folder);
                }
            }
            level = next;
        }
        return Optional.empty();
    }

    private static List<Path> foldersIn(Path place) {
        try (Stream<Path> entries = Files.list(place)) {
            return entries.limit(MAX_FOLDERS)
                    .filter(entry -> Files.isDirectory(entry, NOFOLLOW_LINKS) && !Repository.isDotGit(entry))
                    .toList();
        } catch (IOException | UncheckedIOException closedOrGone) {
            return List.of();
        }
    }
}
