package sandvault.cli;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every command. The parser and the help both read this table. */
enum Command {
    /** Called by an agent's name. */
    AGENT("AGENT", "[PATH]", 1, "Start an agent in PATH with its permission prompts off."),
    SHELL("shell s", "[PATH]", 1, "Run ARGS as one command in PATH, or start a shell."),
    AGENTS(
            "agents",
            "[update NAME[@VERSION] | import NAME]",
            2,
            "List the agents, move one to a version, or copy in your set-up for one."),
    CP("cp", "FILE...", Integer.MAX_VALUE, "Copy host files to where the agent can read them, and print their paths."),
    CLONE("clone", "URL_OR_PATH", 1, "Clone a repository into the workspace, and run `sv ARGS` there."),
    PULL("pull", "", 0, "Fetch and show the agent's commits. It merges nothing."),
    /** For git to run, so it has no help. */
    GIT_SERVE("git-serve", "", 1, ""),
    SHARE("share", "DIR", 1, "Let sessions work in DIR where it lies."),
    UNSHARE("unshare", "DIR", 1, "Withdraw a share, and end the sessions that hold it."),
    DIFF("diff", "[SESSION]", 1, "Show what a session changed: by default the last one in this project."),
    UNDO("undo", "[SESSION] [-- PATH...]", 1, "Take back what a session changed. An undo can be undone too."),
    LOG("log", "[SESSION]", 1, "List past sessions, or show all that is known of one."),
    PS("ps", "", 0, "List the sessions that are running."),
    KILL("kill", "SESSION", 1, "End a session."),
    KEY("key", "set NAME | list | remove NAME", 2, "Keep an API key outside the sandbox. set reads it from stdin."),
    AGENTSVIEW("agentsview-setup", "", 0, "Show the sandbox's transcripts in the agentsview dashboard."),
    POLICY("policy", "", 0, "Show what a session may write, read, reach and inherit."),
    WHY("why", "PATH", 1, "Say what a session may do at PATH or with a --host, why, and how to change that."),
    VERIFY("verify", "", 0, "Try every promise of the policy in a real session."),
    DOCTOR("doctor", "", 0, "Check the machine, the installation and the snapshots."),
    VAULTS("vaults", "", 0, "List your vaults and their shares. `sv profiles list` does the same."),
    COMPLETION("completion", "bash | zsh | fish", 1, "Print the script that completes commands in that shell."),
    BUILD("build b", "", 0, "Install or refresh the sandbox, and start nothing."),
    UNINSTALL("uninstall u", "", 0, "Remove the account and its home. The workspace's files stay.");

    /** No agent may take these, so that settings keep working when sv gains such a command. */
    private static final String KEPT_FREE = "help sandvault sv";

    private final String spellings;
    private final String operands;
    private final int maxOperands;
    private final String help;

    Command(String spellings, String operands, int maxOperands, String help) {
        this.spellings = spellings;
        this.operands = operands;
        this.maxOperands = maxOperands;
        this.help = help;
    }

    static Optional<Command> named(String word) {
        for (Command command : values()) {
            if (command != AGENT && command.names().contains(word)) {
                return Optional.of(command);
            }
        }
        return Optional.empty();
    }

    static Set<String> reservedWords() {
        var words = new HashSet<>(List.of(KEPT_FREE.split(" ")));
        for (Command command : values()) {
            words.addAll(command.names());
        }
        return words;
    }

    /** The name, then its aliases. */
    List<String> names() {
        return List.of(spellings.split(" "));
    }

    String operands() {
        return operands;
    }

    int maxOperands() {
        return maxOperands;
    }

    String help() {
        return help;
    }

    /** Whether it has a use for words after {@code --}, such as a path that starts with a hyphen. */
    boolean takesMore() {
        return Set.of(CP, SHARE, UNSHARE, WHY, CLONE, GIT_SERVE, UNDO, COMPLETION)
                .contains(this);
    }

    boolean needsHost() {
        return Set.of(
                        CP,
                        DIFF,
                        UNDO,
                        LOG,
                        PS,
                        KILL,
                        KEY,
                        SHARE,
                        UNSHARE,
                        VERIFY,
                        DOCTOR,
                        VAULTS,
                        UNINSTALL,
                        AGENTSVIEW,
                        CLONE,
                        PULL,
                        GIT_SERVE)
                .contains(this);
    }

    boolean startsSession() {
        return this == AGENT || this == SHELL;
    }

    @Override
    public String toString() {
        return names().getFirst();
    }
}
