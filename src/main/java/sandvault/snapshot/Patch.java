package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Text;
import sandvault.snapshot.Entry.Kind;

/** Changes in the form that git prints and applies. A repository's own files show only where they run on the host. */
public record Patch(Store store, Tree before, Tree after) {
    /** Comparing takes the square of this in the worst case. */
    private static final int MAX_LINES = 20_000;

    /** A session that is running, or that crashed, is compared with the present. */
    public static Patch of(Store store, SessionSnapshots session, SnapshotLimits limits, Runnable ifUnfinished)
            throws IOException {
        StoredTree before = session.before(store);
        Optional<StoredTree> after = session.after(store);
        if (after.isPresent()) {
            Set<String> differing = before.filesDifferingFrom(after.get());
            return new Patch(store, before.listing(differing), after.get().listing(differing));
        }
        ifUnfinished.run();
        Tree present = new Snapshotter(store, limits).take(before, Snapshotter.Occasion.AFTER_SESSION);
        Tree start = before.toCompareWith(present);
        return new Patch(store, start, present.withPartsOf(start, session.readOnly()));
    }

    public Comparison comparison() {
        return Comparison.of(before, after);
    }

    /** Those in folders that are left out, whose lines no patch can show. */
    public List<String> editedPrograms() {
        return LeftOutChange.editedPrograms(before, after);
    }

    public void print(Consumer<String> output) throws IOException {
        Changes changes = Changes.between(before, after);
        Set<String> shown = changes.lines().stream().map(Changes.Line::path).collect(Collectors.toSet());
        try (Contents contents = store.contents()) {
            for (Changes.Change change : changes.all()) {
                String path = Changes.shown(change.path());
                Entry from = withContent(change.from());
                Entry to = withContent(change.to());
                if (!shown.contains(path) || Entry.is(change.to(), Kind.UNREAD)) {
                    continue;
                }
                if (from != null && to != null && from.kind() != to.kind()) {
                    output.accept(of(path, from, null, contents) + of(path, null, to, contents));
                } else if (from != null || to != null) {
                    output.accept(of(path, from, to, contents));
                }
            }
        }
    }

    private static @Nullable Entry withContent(@Nullable Entry entry) {
        return Entry.is(entry, Kind.FILE) || Entry.is(entry, Kind.SYMLINK) ? entry : null;
    }

    private static String of(String path, @Nullable Entry from, @Nullable Entry to, Contents contents)
            throws IOException {
        var text = new StringBuilder("diff --git a/" + path + " b/" + path + "\n");
        if (from == null || to == null) {
            text.append(from == null ? "new file mode " + mode(to) : "deleted file mode " + mode(from))
                    .append('\n');
        } else if (from.mode() != to.mode()) {
            text.append("old mode " + mode(from) + "\nnew mode " + mode(to) + "\n");
        }
        if (from != null && to != null && from.content().equals(to.content())) {
            return text.toString();
        }
        String oldName = from == null ? "/dev/null" : "a/" + path;
        String newName = to == null ? "/dev/null" : "b/" + path;
        if ((from != null && from.isUnstored()) || (to != null && to.isUnstored())) {
            return text + "Files " + oldName + " and " + newName + " differ, and the disk had no room to store both\n";
        }
        Optional<List<String>> oldLines = lines(path, from, contents);
        Optional<List<String>> newLines = lines(path, to, contents);
        if (oldLines.isEmpty() || newLines.isEmpty()) {
            return text + "Binary files " + oldName + " and " + newName + " differ\n";
        }
        for (String line : UnifiedDiffUtils.generateUnifiedDiff(
                oldName, newName, oldLines.get(), DiffUtils.diff(oldLines.get(), newLines.get()), 3)) {
            String mended =
                    line.startsWith("@@") ? line.replace("-1,0 ", "-0,0 ").replace("+1,0 ", "+0,0 ") : line;
            // A carriage return at the end of a line can hide nothing.
            text.append(
                            mended.endsWith("\r")
                                    ? Text.printable(mended.substring(0, mended.length() - 1)) + "\r"
                                    : Text.printable(mended))
                    .append('\n');
        }
        return text.toString();
    }

    private static String mode(@Nullable Entry entry) {
        return entry == null || entry.kind() == Kind.SYMLINK ? "120000" : Integer.toOctalString(0100000 | entry.mode());
    }

    /** Empty for what is too large, or no text. */
    private static Optional<List<String>> lines(String path, @Nullable Entry entry, Contents contents)
            throws IOException {
        if (entry == null || entry.size() >= Contents.LARGE) {
            return entry == null ? Optional.of(List.of()) : Optional.empty();
        }
        var bytes = new ByteArrayOutputStream();
        if (entry.kind() == Kind.FILE && !contents.read(entry, (piece, length) -> bytes.write(piece, 0, length))) {
            throw new Failure("the stored copy of " + path + " is damaged.");
        }
        String text = entry.kind() == Kind.SYMLINK ? Handle.text(entry.content()) : bytes.toString(UTF_8);
        var lines = new ArrayList<>(List.of(text.split("\n", -1)));
        String last = lines.removeLast();
        if (!last.isEmpty()) {
            lines.add(last + "\n\\ No newline at end of file");
        }
        return text.indexOf(0) >= 0 || lines.size() > MAX_LINES ? Optional.empty() : Optional.of(lines);
    }
}
