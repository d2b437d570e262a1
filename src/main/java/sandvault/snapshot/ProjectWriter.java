package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import sandvault.os.Handle;
import sandvault.os.Randomness;
import sandvault.snapshot.Entry.Kind;

/**
 * Changes single paths of a project. A file appears whole or not at all, no symlink is followed, and nothing is replaced
 * or removed unless it is still what the undo's snapshot of the present has.
 */
final class ProjectWriter {
    /** What is at the path is not what the snapshot of the present has. */
    static final class ChangedMeanwhile extends IOException {
        ChangedMeanwhile() {
            super("it changed during the undo");
        }
    }

    private final Cursor cursor;
    private final Contents contents;
    private final Path project;
    private final Hasher hasher = new Hasher();

    ProjectWriter(Cursor cursor, Contents contents, Path project) {
        this.cursor = cursor;
        this.contents = contents;
        this.project = project;
    }

    /** Puts {@code to} in the place of {@code from}, which is no folder. */
    void replace(String path, @Nullable Entry from, Entry to) throws IOException {
        Handle holder = cursor.holder(path);
        String name = cursor.name(path);
        if (to.kind() == Kind.FOLDER) {
            if (from != null) {
                remove(path, from);
            }
            requireUnchanged(holder, name, null);
            holder.makeFolder(name, 0700);
            return;
        }
        String draft = UndoPlan.DRAFT + Randomness.token();
        try {
            write(holder, draft, to);
            // As late as can be, since writing the draft takes time.
            requireUnchanged(holder, name, from);
            holder.rename(draft, name);
        } catch (IOException e) {
            if (holder.status(draft).isPresent()) {
                holder.remove(draft, false);
            }
            throw e;
        }
    }

    void remove(String path, Entry entry) throws IOException {
        try {
            Handle holder = cursor.holder(path);
            requireUnchanged(holder, cursor.name(path), entry);
            holder.remove(cursor.name(path), entry.kind() == Kind.FOLDER);
        } catch (NoSuchFileException removedMeanwhile) {
            // That was the goal.
        }
    }

    void setMode(String path, int mode) throws IOException {
        cursor.holder(path).setMode(cursor.name(path), mode);
    }

    long freeBytes() {
        return project.toFile().getUsableSpace();
    }

    private void write(Handle holder, String name, Entry entry) throws IOException {
        if (entry.kind() == Kind.SYMLINK) {
            holder.makeSymlink(name, entry.content());
        } else if (contents.cloneTo(holder, name, entry)) {
            holder.setMode(name, entry.mode());
        } else {
            try (Handle file = holder.newFile(name)) {
                var writer = new SparseWriter(file);
                if (!contents.read(entry, writer)) {
                    throw new IOException("its stored copy is damaged");
                }
                writer.finish();
                file.setMode(entry.mode());
            }
        }
    }

    /** An empty place always passes, as nothing can be lost there. */
    private void requireUnchanged(Handle holder, String name, @Nullable Entry expected) throws IOException {
        Handle.Status status = holder.status(name).orElse(null);
        if (status != null && (expected == null || !matches(holder, name, status, expected))) {
            throw new ChangedMeanwhile();
        }
    }

    private boolean matches(Handle holder, String name, Handle.Status status, Entry expected) throws IOException {
        return switch (expected.kind()) {
            case FILE ->
                status.isFile()
                        && status.size() == expected.size()
                        && (Stamps.ofVersion(status) == expected.stamp() || hasContent(holder, name, status, expected));
            case SYMLINK -> status.isSymlink() && holder.readSymlink(name).equals(expected.content());
            case FOLDER -> status.isFolder();
            case SPECIAL -> !status.isFile() && !status.isSymlink() && !status.isFolder();
            case LEFT_OUT, UNREAD -> false;
        };
    }

    private boolean hasContent(Handle holder, String name, Handle.Status status, Entry expected) throws IOException {
        try (Handle file = open(holder, name, status.mode() & 07777)) {
            long stamp = Stamps.ofVersion(file.status());
            return hasher.read(file, expected.size(), Hasher.Sink.NOWHERE).id().equals(expected.content())
                    && holder.status(name)
                            .filter(now -> Stamps.ofVersion(now) == stamp)
                            .isPresent();
        }
    }

    /** Also where a session has closed the file to its owner. */
    private static Handle open(Handle holder, String name, int mode) throws IOException {
        if ((mode & 0400) != 0) {
            return holder.file(name);
        }
        holder.setMode(name, mode | 0400);
        try {
            return holder.file(name);
        } finally {
            holder.setMode(name, mode);
        }
    }
}
