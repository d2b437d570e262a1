package sandvault.snapshot;

/**
 * How much work a snapshot may take in the supervisor, which has no optimising compiler and has to stay small for as long
 * as the session runs.
 *
 * @param listBytes the size of the earlier list, or of a store in which unused content is to be found
 * @param entries how many paths may be other than unchanged regular files
 */
record Budget(long listBytes, long entries, long filesToRead, long bytesToRead) {
    static final Budget UNLIMITED = new Budget(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
    static final Budget OF_SUPERVISOR = new Budget(12 << 20, 25_000, 1000, 4 << 20);

    /** Nothing has been stored when this is thrown. */
    static final class Exceeded extends RuntimeException {
        Exceeded() {
            super(null, null, false, false);
        }
    }

    static void require(long needed, long allowed) {
        if (needed > allowed) {
            throw new Exceeded();
        }
    }
}
