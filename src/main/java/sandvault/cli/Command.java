package sandvault.cli;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.cli.Declaration.Group;
import sandvault.cli.Declaration.Names;
import sandvault.cli.Declaration.Trait;
import sandvault.config.Agents;

/** Every command, in the order of the help. */
@SuppressWarnings("ImmutableEnumChecker") // A declaration holds only unmodifiable collections.
enum Command {
    /** Called by an agent's name. */
    AGENT(Declaration.of(Group.RUN, "AGENT", "Start an agent with its permission prompts off.")
            .details(
                    "It starts in PATH, or else in the current folder, and ARGS reach it unchanged. If the sandbox has no copy "
                            + "and sv knows how to install one, it does that first. A snapshot is taken of the project, so that `sv undo` can "
                            + "take the session back.")
            .operands("[PATH] [-- ARGS...]", 1, Names.FILES)
            .options(Option.FOR_SESSIONS)
            .options(Option.FOR_TASKS)
            .examples(
                    "sv AGENT --task fix-login",
                    "sv AGENT --detach --timeout 2h",
                    "sv AGENT --allow @npm ~/app",
                    "sv AGENT -- --help")
            .traits(Trait.WORKS_IN_PROJECT, Trait.STARTS_SESSION, Trait.TAKES_ARGUMENTS)),
    SHELL(Declaration.of(Group.RUN, "shell s", "Start a shell, or run one command.")
            .details("It starts in PATH, or else in the current folder. ARGS are run as one command, and reach it "
                    + "unchanged.")
            .operands("[PATH] [-- ARGS...]", 1, Names.FILES)
            .options(Option.FOR_SESSIONS)
            .options(Option.FOR_TASKS)
            .examples("sv shell", "sv shell --offline --snapshot -- npm test")
            .traits(Trait.WORKS_IN_PROJECT, Trait.STARTS_SESSION, Trait.TAKES_ARGUMENTS)),
    AGENTS(Declaration.of(Group.RUN, "agents", "List, update or set up the agents.")
            .details("Alone, it lists each agent with its version. `update` installs another version inside the "
                    + "sandbox. `import` copies in your instructions, skills and settings for an agent, without logins "
                    + "and API keys.")
            .operands("[update NAME[@VERSION] | import NAME]", 2, Names.AGENTS, "update", "import")
            .options(Option.NATIVE_INSTALL, Option.JSON)
            .examples("sv agents", "sv agents update codex@latest", "sv agents import claude")
            .traits(Trait.WORKS_IN_PROJECT)),
    CP(Declaration.of(Group.RUN, "cp", "Copy files to where the agent can read them.")
            .details("It prints the path of each copy, which lies in the workspace's tmp folder.")
            .operands("FILE... | --clipboard", Integer.MAX_VALUE, Names.FILES)
            .options(Option.CLIPBOARD, Option.JSON)
            .examples("sv cp ~/Downloads/screenshot.png", "sv cp --clipboard")
            .traits(Trait.WORKS_IN_PROJECT, Trait.TAKES_ARGUMENTS)),
    INIT(Declaration.of(
                    Group.PROJECTS, "init", "Make a folder a project: its sessions get it, its tools and no secrets.")
            .details(
                    "Without DIR it takes the repository around the current folder. It shows what it found and what it "
                            + "will do, and asks once. No other session sees the project. Run it again after you have moved the "
                            + "folder or installed another toolchain. This needs sudo.")
            .operands("[DIR]", 1, Names.FILES)
            .options(Option.OPEN, Option.ALLOW, Option.TRUST, Option.YES, Option.JSON)
            .examples("sv init", "sv --vault client init ~/code/client")
            .traits(Trait.TAKES_ARGUMENTS, Trait.CHANGES_INSTALLATION, Trait.YIELDS_TO_AGENT)),
    PROJECTS(Declaration.of(Group.PROJECTS, "projects", "List the projects of all your vaults.")
            .options(Option.JSON)
            .examples("sv projects")
            .traits(Trait.IGNORES_SETTINGS, Trait.YIELDS_TO_AGENT)),
    SHARE(Declaration.of(Group.PROJECTS, "share", "Let all sessions of a vault work in a folder where it lies.")
            .details("Its .git stays read-only, so the agent edits and you commit. This needs sudo.")
            .operands("DIR", 1, Names.FILES)
            .options(Option.READ_ONLY, Option.WRITABLE_GIT, Option.TRUST, Option.YES)
            .examples("sv share .", "sv share --read-only ~/reference")
            .traits(Trait.TAKES_ARGUMENTS, Trait.CHANGES_INSTALLATION)),
    UNSHARE(Declaration.of(Group.PROJECTS, "unshare", "Withdraw a project, a share or a toolchain.")
            .details("The running sessions that have it are ended. This needs sudo. For any other repository, sv "
                    + "forgets where you chose to start agents.")
            .operands("DIR", 1, Names.FILES)
            .options(Option.TRUST, Option.YES)
            .examples("sv unshare .")
            .traits(Trait.TAKES_ARGUMENTS, Trait.IGNORES_SETTINGS, Trait.CHANGES_INSTALLATION)),
    CLONE(Declaration.of(Group.PROJECTS, "clone", "Clone a repository into the workspace, and start there.")
            .details("If it has a clone already, that is fetched into. Then `sv SV_ARGS` runs in the clone, by "
                    + "default a shell. `sv pull` or `git fetch sandvault` gets the commits back. sv-clone is a second "
                    + "name for this command.")
            .operands("URL_OR_PATH [-- SV_ARGS...]", 1, Names.FILES)
            .options(Option.FOR_TASKS)
            .options(Option.DEPLOY_KEY, Option.ALLOW_WRITE)
            .examples("sv-clone . -- claude -- --model opus", "sv-clone --task fix-login . -- codex")
            .traits(Trait.HAS_OWN_PROGRAM, Trait.TAKES_ARGUMENTS)),
    PULL(Declaration.of(Group.PROJECTS, "pull", "Fetch the agent's commits from a project's sessions or a clone.")
            .details("Run it in your own repository. In a project it brings the sessions' commits now, as their end "
                    + "does. From a clone it shows the new commits, and names the files among them that can run on the "
                    + "host. It does not merge those.")
            .options(Option.TASK, Option.ALL, Option.JSON)
            .examples("sv pull", "sv pull --task fix-login", "sv pull --all")),
    TASKS(Declaration.of(Group.PROJECTS, "tasks", "List or remove the clones of a repository.")
            .details(
                    "Alone, it lists each with its branch, how far it is ahead of yours and behind it, its uncommitted "
                            + "files and its running sessions. Outside a repository it lists all of the vault's. `remove` deletes "
                            + "the clone, its remote and its refs, unless you would lose work.")
            .operands("[remove NAME]", 2, Names.TASKS, "remove")
            .options(Option.FORCE, Option.JSON)
            .examples("sv tasks", "sv tasks remove fix-login")
            .traits(Trait.YIELDS_TO_AGENT)),
    GIT_SERVE(Declaration.of(Group.INTERNAL, "git-serve", "Serve a clone to your git.")
            .operands("", 1, Names.FILES)
            .traits(Trait.IGNORES_PROJECT, Trait.TAKES_ARGUMENTS)),
    PS(Declaration.of(Group.SESSIONS, "ps", "List the sessions that are running.")
            .options(Option.JSON)
            .examples("sv ps")
            .traits(Trait.IGNORES_SETTINGS)),
    ATTACH(Declaration.of(Group.SESSIONS, "attach", "Show a detached session on this terminal.")
            .details(
                    "Ctrl-\\ or closing the terminal leaves it running. The mouse wheel and Shift-PageUp scroll back. Without SESSION, it takes the only one, or the only one of this project.")
            .operands("[SESSION]", 1, Names.RUNNING_SESSIONS)
            .examples("sv attach", "sv attach 3f9c")
            .traits(Trait.WORKS_IN_PROJECT, Trait.IGNORES_SETTINGS, Trait.YIELDS_TO_AGENT)),
    TMUX_PANE(Declaration.of(Group.INTERNAL, "tmux-pane", "Supervise a detachable session.")
            .operands("", 1, Names.FILES)
            .traits(Trait.IGNORES_PROJECT, Trait.IGNORES_SETTINGS, Trait.YIELDS_TO_AGENT)),
    KILL(Declaration.of(Group.SESSIONS, "kill", "End a session.")
            .details("Its processes get TERM, and KILL three seconds later. The start of the id is enough.")
            .operands("SESSION", 1, Names.RUNNING_SESSIONS)
            .examples("sv kill 3f9c")
            .traits(Trait.IGNORES_SETTINGS)),
    LOG(Declaration.of(Group.SESSIONS, "log", "List past sessions, or show one in full.")
            .operands("[SESSION]", 1, Names.SESSIONS)
            .options(Option.JSON)
            .examples("sv log", "sv log 3f9c")
            .traits(Trait.IGNORES_SETTINGS)),
    DIFF(Declaration.of(Group.SESSIONS, "diff", "Show what a session changed.")
            .details("Without SESSION, it takes the last one that has a snapshot of this project.")
            .operands("[SESSION]", 1, Names.UNDOABLE_SESSIONS)
            .options(Option.PATCH, Option.JSON)
            .examples("sv diff", "sv diff --patch 3f9c")
            .traits(Trait.WORKS_IN_PROJECT)),
    UNDO(Declaration.of(Group.SESSIONS, "undo", "Take back what a session changed.")
            .details("Without SESSION, it takes the last one that has a snapshot of this project. With PATHs, only "
                    + "those go back. It shows its plan and asks first. An undo can be undone too.")
            .operands("[SESSION] [-- PATH...]", 1, Names.UNDOABLE_SESSIONS)
            .options(Option.YES, Option.JSON)
            .examples("sv undo", "sv undo 3f9c -- src/main.js")
            .traits(Trait.WORKS_IN_PROJECT, Trait.TAKES_ARGUMENTS)),
    ALLOW(Declaration.of(Group.SECURITY, "allow", "Let a host or a port in for this project, at once and from now on.")
            .details(
                    "HOST is any entry of an allow-list, such as a name or the preset @npm. Without one, it lists what was refused, and on a terminal lets you pick. Outside a project it is about the vault's sessions that are in no project.")
            .operands("[HOST...]", Integer.MAX_VALUE, Names.PRESETS)
            .options(Option.ONCE, Option.REMOVE, Option.REACH, Option.PUBLISH, Option.SESSION, Option.JSON)
            .examples(
                    "sv allow",
                    "sv allow docs.rs @crates",
                    "sv allow --once --publish 3000",
                    "sv allow --remove docs.rs")
            .traits(Trait.TAKES_ARGUMENTS, Trait.WORKS_IN_PROJECT, Trait.IGNORES_SETTINGS, Trait.YIELDS_TO_AGENT)),
    POLICY(Declaration.of(Group.SECURITY, "policy", "Show what a session may write, read, reach and inherit.")
            .details("With AGENT it is the policy of that agent's sessions, and else that of a shell. The options of "
                    + "a session apply here too. It also lists the logins that lie in the account's home.")
            .operands("[AGENT]", 1, Names.AGENTS)
            .options(
                    Option.NATIVE,
                    Option.PLATFORM,
                    Option.ALLOW,
                    Option.OFFLINE,
                    Option.OPEN,
                    Option.LEARN,
                    Option.REACH,
                    Option.PUBLISH,
                    Option.WITH,
                    Option.ENV,
                    Option.CONTAINERS,
                    Option.NO_CONTAINERS,
                    Option.NO_SANDBOX,
                    Option.JSON)
            .examples("sv policy", "sv policy claude --allow @npm")
            .traits(Trait.WORKS_IN_PROJECT)),
    WHY(Declaration.of(Group.SECURITY, "why", "Explain the access to one path or host.")
            .details("It says what a session may do there, which rule decides that, and how to change it.")
            .operands("PATH | --host NAME", 1, Names.FILES)
            .options(
                    Option.HOST,
                    Option.ALLOW,
                    Option.OFFLINE,
                    Option.REACH,
                    Option.WITH,
                    Option.CONTAINERS,
                    Option.NO_CONTAINERS,
                    Option.JSON)
            .examples("sv why ~/.ssh", "sv why --host pypi.org")
            .traits(Trait.WORKS_IN_PROJECT, Trait.TAKES_ARGUMENTS)),
    VERIFY(Declaration.of(Group.SECURITY, "verify", "Try every promise of the policy in a real session.")
            .details(
                    "It fails if one does not hold. The options for the network apply here too. With containers it tries them from inside a privileged one.")
            .options(
                    Option.ALLOW,
                    Option.OFFLINE,
                    Option.WITH,
                    Option.CONTAINERS,
                    Option.NO_CONTAINERS,
                    Option.NO_SANDBOX,
                    Option.JSON)
            .examples("sv verify", "sv verify --offline", "sv verify --containers")
            .traits(Trait.WORKS_IN_PROJECT)),
    KEY(Declaration.of(Group.SECURITY, "key", "Keep an API key or a token outside the sandbox.")
            .details(
                    "`set` reads the key from stdin. Sessions get a placeholder, and the supervisor puts the real "
                            + "key into their requests. The names claude, codex and copilot are for those agents' subscriptions, and github is for pushes and pull requests. On a terminal `set` says how to get those tokens.")
            .operands("set NAME | list | remove NAME", 2, Names.API_KEYS, "set", "list", "remove")
            .options(Option.JSON)
            .examples("sv key set anthropic", "sv key set claude", "sv key set github", "sv key list")),
    BUILD(Declaration.of(Group.INSTALLATION, "build b", "Install or refresh the sandbox, and start nothing.")
            .details("A first build, an upgrade and a repair need sudo. Any session does them when they are due.")
            .options(Option.REBUILD, Option.CONTAINERS, Option.FIX_PERMISSIONS)
            .examples("sv build", "sv --vault work build")
            .traits(Trait.CHANGES_INSTALLATION)),
    DOCTOR(Declaration.of(Group.INSTALLATION, "doctor", "Check the machine, the installation and the snapshots.")
            .details("In a project it also names each tool that differs between the host and a session.")
            .options(Option.REPORT, Option.JSON)
            .examples("sv doctor")
            .traits(Trait.WORKS_IN_PROJECT, Trait.IGNORES_SETTINGS)),
    CONTAINERS(Declaration.of(Group.INSTALLATION, "containers", "Show the space that images take, or free it.")
            .details("`remove` deletes all the images and volumes of the vault's containers.")
            .operands("[remove]", 1, Names.FILES, "remove")
            .options(Option.YES, Option.JSON)
            .examples("sv containers", "sv containers remove")
            .traits(Trait.IGNORES_SETTINGS, Trait.YIELDS_TO_AGENT)),
    VAULTS(Declaration.of(Group.INSTALLATION, "vaults", "List your vaults and their shares.")
            .details("`sv profiles list` does the same.")
            .options(Option.JSON)
            .examples("sv vaults")
            .traits(Trait.IGNORES_SETTINGS)),
    COMPLETION(Declaration.of(Group.INSTALLATION, "completion", "Print the completion script for a shell.")
            .operands("bash | zsh | fish", 1, Names.FILES, "bash", "zsh", "fish")
            .examples("source <(sv completion bash)")
            .traits(Trait.TAKES_ARGUMENTS)),
    AGENTSVIEW(Declaration.of(Group.INSTALLATION, "agentsview-setup", "Show the agents' transcripts in agentsview.")
            .details("The dashboard reads a copy of the transcripts, which each session refreshes. "
                    + "sv-agentsview-setup is a second name for this command.")
            .examples("sv-agentsview-setup")
            .traits(Trait.HAS_OWN_PROGRAM)),
    UNINSTALL(Declaration.of(Group.INSTALLATION, "uninstall u", "Remove the account and its home.")
            .details("The agents' logins go with the home. The files in the workspace and in the shares stay. This "
                    + "needs sudo.")
            .options(Option.ALL, Option.YES)
            .examples("sv uninstall", "sv uninstall --all --yes")
            .traits(Trait.IGNORES_PROJECT, Trait.IGNORES_SETTINGS, Trait.CHANGES_INSTALLATION));

    /** No agent may take these, so that settings keep working when sv gains such a command. */
    private static final String KEPT_FREE = "help sandvault sv";

    final Declaration declaration;

    Command(Declaration declaration) {
        this.declaration = declaration;
    }

    static Optional<Command> named(String word) {
        for (Command command : values()) {
            if (command != AGENT && command.declaration.names().contains(word)) {
                return Optional.of(command);
            }
        }
        return Optional.empty();
    }

    /** Those that the help shows. */
    static List<Command> shown() {
        return Stream.of(values())
                .filter(command -> command.declaration.group() != Group.INTERNAL)
                .toList();
    }

    static Set<String> reservedWords() {
        var words = new HashSet<>(List.of(KEPT_FREE.split(" ")));
        for (Command command : values()) {
            if (!command.has(Trait.YIELDS_TO_AGENT)) {
                words.addAll(command.declaration.names());
            }
        }
        return words;
    }

    /** The words that can come first on a command line, without the aliases. */
    static List<String> firstWords(Agents agents) throws IOException {
        var words = new LinkedHashSet<>(agents.builtInNames());
        words.addAll(agents.settings().agents().keySet());
        shown().stream().filter(command -> command != AGENT).forEach(command -> words.add(command.toString()));
        words.addAll(List.of(VaultsCommand.PROFILES, "help"));
        return List.copyOf(words);
    }

    boolean has(Trait trait) {
        return declaration.traits().contains(trait);
    }

    /** Those that its help lists and that the completion offers. */
    List<Option> options() {
        return CommandLine.joined(declaration.options(), Option.COMMON);
    }

    /** As in {@code share DIR}. */
    String synopsis() {
        return (this + " " + declaration.operands().synopsis()).strip();
    }

    @Override
    public String toString() {
        return declaration.names().getFirst();
    }
}
