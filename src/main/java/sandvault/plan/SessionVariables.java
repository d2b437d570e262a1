package sandvault.plan;

/** The names of the environment variables through which the host informs SandVault's own code inside a session. */
public final class SessionVariables {
    public static final String ID = "SV_SESSION_ID";

    /** The host user whose vault this is. */
    public static final String OWNER = "SV_OWNER";

    public static final String VAULT = "SV_VAULT";

    /** The path of the session's copy of its policy. */
    public static final String POLICY = "SV_POLICY";

    /** The path of the session's copy of the settings, where there are any. */
    public static final String SETTINGS = "SV_SETTINGS";

    /** The names of the API keys for which the session has a placeholder. */
    public static final String API_KEYS = "SV_KEYS";

    /** The port of the gateway to GitHub, the session's placeholder and the socket for the API, with spaces between them. */
    public static final String GITHUB = "SV_GITHUB";

    /** Set in a session that has a container engine. */
    public static final String CONTAINERS = "SV_CONTAINERS";

    /** How each placeholder for a secret ends. */
    public static final String PLACEHOLDER_ENDING = "-sandvault-placeholder";

    /** The names of the environment variables that a nested session gets too. */
    public static final String KEPT = "SV_KEPT";

    private SessionVariables() {}
}
