package sandvault.agentsview;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An agent whose transcripts agentsview reads.
 *
 * @param key the name of its setting in agentsview's configuration
 * @param defaults the folders below the home that it reads while the key is absent. The first is the one that is copied
 * @param wanted the paths below that one that are transcripts. The rest may be logins
 */
record Source(String agent, String key, List<String> defaults, Pattern wanted) {
    static final List<Source> ALL = List.of(
            new Source("claude", "claude_project_dirs", ".*", ".claude/projects"),
            new Source("codex", "codex_sessions_dirs", ".*", ".codex/sessions", ".codex/archived_sessions"),
            new Source(
                    "opencode",
                    "opencode_dirs",
                    "opencode\\.db|storage/(session|message|part|project)/.*",
                    ".local/share/opencode"),
            new Source("gemini", "gemini_dirs", "projects\\.json|tmp/[^/]+/(chats/.*|\\.project_root)", ".gemini"),
            new Source("pi", "pi_dirs", ".*", ".pi/agent/sessions"));

    private static final Pattern LOGIN = Pattern.compile("(?si)(.*/)?[^/]*(auth|credentials|creds)\\.json");

    Source(String agent, String key, String wanted, String... defaults) {
        this(agent, key, List.of(defaults), Pattern.compile(wanted, Pattern.DOTALL));
    }

    /** Whether a path is a transcript. Both sides check this, and the host's answer is the one that counts. */
    boolean takes(String path) {
        return wanted.matcher(path).matches()
                && !LOGIN.matcher(path).matches()
                && path.indexOf(0) < 0
                && Arrays.stream(path.split("/", -1)).noneMatch(Set.of("", ".", "..")::contains);
    }
}
