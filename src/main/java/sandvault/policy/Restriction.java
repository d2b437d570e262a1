package sandvault.policy;

/** A feature of the Linux kernel that this session may not use, though other sessions may. */
public record Restriction(Feature feature, String reason, String source) {
    public enum Feature {
        /** The kernel keeps a mount point from being renamed only in the caller's own mount namespace. */
        MOUNT_NAMESPACES("mount namespaces"),
        /**
         * The abstract sockets that were bound outside the session. They have no path, so no rule for files hides them.
         */
        ABSTRACT_SOCKETS("abstract sockets"),
        /** Folders of another mount namespace, of which a session could be handed a file descriptor over a socket. */
        FOREIGN_FOLDERS("folders of other sessions");

        private final String label;

        Feature(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
