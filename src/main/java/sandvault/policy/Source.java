package sandvault.policy;

/** Where a rule comes from. */
public enum Source {
    /** A folder whose entries the kernel makes, such as the devices. */
    KERNEL("built in"),
    BUILT_IN("built in"),
    /** A folder of the session directory that holds sockets. Its path differs in every session. */
    SESSION("built in"),
    NO_SANDBOX("-x"),
    SHARE("sv share"),
    SHARE_READ_ONLY("sv share --read-only"),
    SHARE_WRITABLE_GIT("sv share --writable-git"),
    /** A repository's own files, in a share that is otherwise writable. */
    SHARE_GIT("sv share"),
    /** Working files that a repository's settings make git run or read. */
    SHARE_GIT_INPUT("sv share"),
    /** A socket of the host's, or an unreadable folder that may hold one. */
    HOST_SOCKET("a restricted network");

    private final String label;

    Source(String label) {
        this.label = label;
    }

    /** Whether the rule keeps a session from changing what the host's git runs. */
    public boolean protectsGit() {
        return this == SHARE_GIT || this == SHARE_GIT_INPUT;
    }

    /** Whether a session must not be able to move the path away from under its rule. */
    public boolean staysInPlace() {
        return protectsGit() || this == HOST_SOCKET;
    }

    public String label() {
        return label;
    }
}
