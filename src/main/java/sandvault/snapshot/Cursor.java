package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Handle;

/** Reaches the paths of a project through handles. It keeps the last way open, as paths come in order. */
final class Cursor implements AutoCloseable {
    private final Handle above;
    private final String topName;
    private final Optional<LinkedRepository> linked;
    private @Nullable Handle aboveLinked;
    private final Deque<Map.Entry<String, Handle>> way = new ArrayDeque<>();

    /** The project need not exist. The folders above it are made if they are missing and that is asked for. */
    Cursor(Tree tree, boolean making) throws IOException {
        above = Handle.passTo(Disk.parent(tree.project()), making);
        topName = nameOf(tree.project());
        linked = tree.linked();
    }

    /** The folder that holds a path. It is valid until the next call. */
    Handle holder(String path) throws IOException {
        if (path.equals(LinkedRepository.TOP)) {
            if (aboveLinked == null) {
                aboveLinked = Handle.passTo(Disk.parent(linked.orElseThrow().folder()), false);
            }
            return aboveLinked;
        }
        return path.isEmpty() ? above : folder(Tree.parent(path));
    }

    /** What the holder calls it. */
    String name(String path) {
        if (path.equals(LinkedRepository.TOP)) {
            return nameOf(linked.orElseThrow().folder());
        }
        return path.isEmpty() ? topName : Tree.name(path);
    }

    @Override
    public void close() {
        way.forEach(step -> step.getValue().close());
        above.close();
        if (aboveLinked != null) {
            aboveLinked.close();
        }
    }

    private static String nameOf(Path folder) {
        return Handle.name(String.valueOf(folder.getFileName()));
    }

    private Handle folder(String path) throws IOException {
        while (!way.isEmpty() && !Tree.isAtOrBelow(path, way.getLast().getKey())) {
            way.removeLast().getValue().close();
        }
        if (way.isEmpty() || !way.getLast().getKey().equals(path)) {
            way.addLast(Map.entry(path, holder(path).folder(name(path))));
        }
        return way.getLast().getValue();
    }
}
