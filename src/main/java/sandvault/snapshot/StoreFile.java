package sandvault.snapshot;

/**
 * A pack or a large file of the store, as it was when a snapshot found its content intact there. While the stamp is the
 * same, later snapshots rely on it without reading it.
 *
 * @param name from the store's folder
 */
public record StoreFile(String name, long stamp) {
    /** For content that is not stored. */
    static final StoreFile NONE = new StoreFile("", 0);

    /** Lists before format 3 do not say. */
    static final StoreFile UNKNOWN = new StoreFile("unknown", 0);
}
