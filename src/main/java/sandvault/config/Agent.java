package sandvault.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How to start one coding agent. Paths are relative to the home. docs/settings.md describes each field.
 *
 * @param isBuiltIn whether a built-in definition supplies the fields that the settings lack
 * @param isStock whether it is a built-in agent with its usual command
 * @param version the pinned one
 */
public record Agent(
        String name,
        String title,
        List<String> aliases,
        String command,
        boolean isBuiltIn,
        boolean isStock,
        Optional<String> version,
        Switches switches,
        Map<String, String> env,
        Notes notes,
        Hooks hooks,
        List<FirstRun> firstRun,
        Install install,
        List<String> hosts,
        List<Integer> signInPorts,
        List<String> keyVariables,
        Map<String, WithKey> withKey,
        Optional<String> transcripts,
        List<String> imports,
        List<String> logins) {

    public List<String> loginFiles() {
        return logins.stream().map(Agent::fileOf).distinct().toList();
    }

    /** A login is named as FILE, or as FILE.json#FIELD. */
    public static String fileOf(String login) {
        return login.replaceFirst("(?<=\\.json)#[^/]+$", "");
    }

    /**
     * The command-line options that turn the agent's permission prompts off.
     *
     * @param conflicts for each switch, the user's arguments that suppress it
     * @param subcommands those that take none of the switches
     * @param follow subcommands that take the switches after their name
     */
    public record Switches(
            List<String> args, Map<String, List<String>> conflicts, List<String> subcommands, List<String> follow) {}

    /**
     * The arguments and environment that point the agent at an API key's gateway, where the usual environment variables
     * are not enough.
     */
    public record WithKey(List<String> args, Map<String, String> env) {}

    /**
     * The ways in which notes reach the system prompt.
     *
     * @param repeats whether the agent takes the switch more than once
     * @param block a file of instructions that gets a marked block
     * @param displaces the user's own text that the notes would hide, as FILE or FILE#KEY
     */
    public record Notes(
            List<String> args,
            boolean repeats,
            Map<String, String> env,
            Optional<String> block,
            List<String> displaces) {}

    /**
     * The arguments and environment that load the hooks with which the agent reports whether it is working or waiting.
     *
     * @param oldest the oldest version of the agent that accepts them
     */
    public record Hooks(List<String> args, Map<String, String> env, Optional<Version> oldest) {
        public static final Hooks NONE = new Hooks(List.of(), Map.of(), Optional.empty());

        public boolean isEmpty() {
            return args.isEmpty() && env.isEmpty();
        }
    }

    /**
     * Values that a JSON or TOML file gets where it lacks them.
     *
     * @param when an environment variable that has to be set
     */
    public record FirstRun(String file, Optional<String> when, Map<String, Object> values) {}

    /**
     * The ways to install the agent.
     *
     * @param node the oldest Node.js that runs the npm package
     * @param oldest the oldest version of the agent that knows our switches
     * @param scriptVersion the arguments that make the script install one version
     * @param brewHelpers programs beside a Homebrew copy that need a first run too
     * @param hosts those that the script downloads from, besides its own
     */
    public record Install(
            Optional<String> npm,
            Optional<Version> node,
            Optional<Version> oldest,
            Optional<String> script,
            List<String> scriptVersion,
            Map<String, String> scriptEnv,
            Optional<String> brew,
            List<String> brewHelpers,
            List<String> hosts) {
        public boolean isPossibleInside() {
            return npm.isPresent() || script.isPresent();
        }
    }
}
