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
    PROJECT("sv init"),
    /** The repository of a project that is a linked worktree, or only a part of that repository. */
    PROJECT_REPOSITORY("sv init"),
    /** What a project's sessions use in the place of its .git. */
    PRIVATE_GIT("sv init"),
    /** A folder of the workspace that a session in a project has, though the rest is hidden. */
    WORKSPACE_PART("built in"),
    /** Another project, or a writable share, that lies within a folder which the session can read. */
    OUT_OF_SCOPE("sv init"),
    TOOLCHAIN("sv init"),
    SECRET("sv init"),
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
        return protectsGit() || this == HOST_SOCKET || this == SECRET;
    }

    public String label() {
        return label;
    }
}
