package sandvault.cli;

import java.util.List;
import java.util.Optional;

/** Every option. {@link Command} says which commands have it. */
enum Option {
    REBUILD("Do the full build again first.", "-r", "--rebuild"),
    NO_BUILD("Change nothing in the installation; fail if a change is needed.", "-n", "--no-build"),
    NO_SANDBOX("Run as the separate account, without the kernel sandbox.", "-x", "--no-sandbox"),
    NATIVE_INSTALL("Install agents inside the sandbox, and ignore the host's copies.", "-N", "--native-install"),
    SSH("Enter through this machine's SSH server. Background processes live on.", "-s", "--ssh"),
    BROWSER("Add a headless browser: Lightpanda, or else Chrome.", "-b", "--browser"),
    LIGHTPANDA("Add a headless Lightpanda.", "--lightpanda"),
    CHROME("Add a headless Chrome or Chromium.", "--chrome"),
    ENDPOINT("Print the address of this session's browser.", "-e", "--endpoint"),
    IOS("Add an iOS Simulator, on macOS.", "-i", "--ios"),
    IOS_GUI("Add an iOS Simulator, and show its window.", "-I", "--ios-gui"),
    CONTAINERS("Turn on `docker` inside the sandbox. On Linux only.", "--containers"),
    NO_CONTAINERS("Turn that off, though the settings ask for it.", "--no-containers"),
    FIX_PERMISSIONS(
            "Also look for agents that a strict umask has made unreadable to the sandbox.", "--fix-permissions"),
    VAULT("Use another sandbox, with its own account, logins and files.", "--vault"),
    PROFILE("The same as --vault. An agent's own --profile follows `--`.", "--profile"),
    ALLOW("Restrict the network to a list: HOST, *.HOST, HOST:PORT or @PRESET.", "--allow"),
    OFFLINE("Give the session no network.", "--offline"),
    OPEN("Give the session, or with `sv init` the project, an open network.", "--open"),
    LEARN("Let the session reach every public host, and then offer the list.", "--learn"),
    REACH("Open a port of this machine's loopback to a restricted session.", "--reach"),
    PUBLISH("Show a server of a restricted session on this machine's loopback.", "--publish"),
    ONCE("Allow it only for the sessions that are running.", "--once"),
    REMOVE("Withdraw what `sv allow` or `sv init` has allowed.", "--remove"),
    SESSION("Take the project from that session. With --once, change that session alone.", "--session"),
    DETACH("Start in the background, and print the id for `sv attach`.", "--detach"),
    TIMEOUT("End the session after that time, as in 90s, 45m or 1h30m.", "--timeout"),
    WITH("In a project, also give write access to another project, share or clone.", "--with"),
    ENV("Pass one of your environment variables to this session.", "--env"),
    CLIPBOARD("Copy the image that is on the clipboard.", "--clipboard"),
    HOST("Ask `sv why` about a host, and not a path.", "--host"),
    SNAPSHOT("Take a snapshot first, as is done for every agent and in every project.", "--snapshot"),
    NO_SNAPSHOT("Take no snapshot. The session cannot be undone.", "--no-snapshot"),
    PATCH("Show the changed lines too.", "--patch"),
    ALL("Every vault for `sv uninstall`, and every clone of the repository for `sv pull`.", "--all"),
    READ_ONLY("Share for reading alone.", "--read-only"),
    WRITABLE_GIT("Share with .git writable, whose hooks and settings run as you.", "--writable-git"),
    TRUST("Say that you have checked what sessions left in the folder, so that sv may rely on it.", "--trust"),
    TASK("Use a separate clone of the repository, on the branch sv/NAME.", "--task"),
    WITH_CHANGES("Bring uncommitted changes into the clone.", "--with-changes"),
    UPDATE("Merge your branch into a clone that is behind it.", "--update"),
    FORCE("Remove a task though it holds work that you do not have.", "--force"),
    DEPLOY_KEY("Give the clone a deploy key with which it can pull from origin.", "-k", "--repo-deploy-key"),
    ALLOW_WRITE("Give the clone a deploy key with which it can push too.", "-w", "--allow-repo-write"),
    YES("Answer yes to what sv would ask.", "-y", "--yes"),
    NATIVE("Show the policy as bubblewrap's arguments or a Seatbelt profile.", "--native"),
    PLATFORM("Show the policy of linux or macos.", "--platform"),
    REPORT("Also write a file to attach to a bug report. It holds no secret.", "--report"),
    JSON("Print the result as JSON.", "--json"),
    VERBOSE("Show the steps. -vv and -vvv show more.", "-v", "--verbose"),
    HELP("Show this help.", "-h", "--help"),
    VERSION("Show the version.", "--version");

    /** Every command's help lists these. */
    static final List<Option> COMMON = List.of(VAULT, PROFILE, VERBOSE, HELP);

    static final List<Option> FOR_SESSIONS = List.of(
            DETACH,
            TIMEOUT,
            ALLOW,
            OFFLINE,
            OPEN,
            LEARN,
            REACH,
            PUBLISH,
            WITH,
            ENV,
            SNAPSHOT,
            NO_SNAPSHOT,
            CONTAINERS,
            NO_CONTAINERS,
            BROWSER,
            CHROME,
            LIGHTPANDA,
            IOS,
            IOS_GUI,
            SSH,
            NATIVE_INSTALL,
            NO_SANDBOX,
            REBUILD,
            NO_BUILD,
            YES);

    /** Those with which an agent or a shell starts in a clone. */
    static final List<Option> FOR_TASKS = List.of(TASK, UPDATE, WITH_CHANGES);

    private final String help;
    private final String spellings;

    Option(String help, String... names) {
        this.help = help;
        this.spellings = String.join(" ", names);
    }

    static Optional<Option> named(String word) {
        for (Option option : values()) {
            if (option.names().contains(word)) {
                return Optional.of(option);
            }
        }
        return Optional.empty();
    }

    /** What the next word is, for an option that takes one. */
    Optional<String> valueLabel() {
        return switch (this) {
            case PLATFORM, VAULT, PROFILE, TASK, HOST, ENV -> Optional.of("NAME");
            case WITH -> Optional.of("DIR");
            case SESSION -> Optional.of("SESSION");
            case TIMEOUT -> Optional.of("TIME");
            case ALLOW -> Optional.of("HOST");
            case REACH, PUBLISH -> Optional.of("PORT");
            default -> Optional.empty();
        };
    }

    /** Any command takes such an option, since it may come from SANDVAULT_ARGS. The others go only with the commands that declare them. */
    boolean isGeneral() {
        return COMMON.contains(this) || FOR_SESSIONS.contains(this);
    }

    boolean namesVault() {
        return this == VAULT || this == PROFILE;
    }

    String help() {
        return help;
    }

    /** The long one is last. */
    List<String> names() {
        return List.of(spellings.split(" "));
    }

    @Override
    public String toString() {
        return names().getLast();
    }
}
