package sandvault.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * What is at one path of a project. Names have a character for each byte, as in {@link Handle}.
 *
 * @param content a file's SHA-256 as 32 characters, a link's target, or the {@link InstalledPrograms} of a folder that is
 *     left out
 * @param stamp one of {@link Stamps}, or 0 for a file that could change unseen
 * @param storedIn what holds a file's content
 */
public record Entry(Kind kind, int mode, long size, String content, long stamp, StoreFile storedIn) {
    /** The order is part of the stored format. */
    public enum Kind {
        FILE,
        SYMLINK,
        FOLDER,
        /** A folder that can be built again. Its content is not kept. */
        LEFT_OUT,
        /** A file or folder that could not be read. */
        UNREAD,
        /** A pipe, socket or device. */
        SPECIAL
    }

    static Entry of(Kind kind, int mode) {
        return new Entry(kind, mode, 0, "", 0, StoreFile.NONE);
    }

    static Entry of(Kind kind, String content) {
        return new Entry(kind, 0, 0, content, 0, StoreFile.NONE);
    }

    Entry withStamp(long other) {
        return new Entry(kind, mode, size, content, other, storedIn);
    }

    Entry with(StoreFile other) {
        return new Entry(kind, mode, size, content, stamp, other);
    }

    /** A file for which the disk had no room. Its SHA-256 is known all the same. */
    boolean isUnstored() {
        return kind == Kind.FILE && storedIn.name().isEmpty();
    }

    /** Whether the snapshot knows of something here that it cannot bring back. */
    static boolean lacksContent(@Nullable Entry entry) {
        return entry != null && (entry.kind == Kind.UNREAD || entry.isUnstored());
    }

    /** As far as an undo is concerned. Either may be absent. */
    static boolean same(@Nullable Entry one, @Nullable Entry other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        return one.kind == other.kind
                && one.mode == other.mode
                && (one.kind == Kind.LEFT_OUT || one.content.equals(other.content));
    }

    static boolean is(@Nullable Entry entry, Kind kind) {
        return entry != null && entry.kind == kind;
    }
}
