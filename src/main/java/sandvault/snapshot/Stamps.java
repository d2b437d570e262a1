package sandvault.snapshot;

import sandvault.os.Handle;

/** Numbers that stand for a file's status, so that a file need not be read to learn that it is as it was. */
final class Stamps {
    private Stamps() {}

    /** Changes whenever the file is written, renamed or replaced. */
    static long ofVersion(Handle.Status status) {
        return mix(mix(mix(status.changed()) ^ status.modified()) ^ status.inode());
    }

    /** Stays the same through a rename. The time is part of it, as a new file may get a deleted one's inode. */
    static long ofIdentity(Handle.Status status) {
        return mix(mix(status.modified()) ^ status.inode());
    }

    static long combine(long one, long other) {
        return mix(one) ^ other;
    }

    private static long mix(long value) {
        return Long.rotateLeft(value * 0x9e3779b97f4a7c15L, 29) * 0xbf58476d1ce4e5b9L;
    }
}
