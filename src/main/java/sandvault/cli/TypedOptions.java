package sandvault.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.browser.Browser;
import sandvault.config.AgentSummary;
import sandvault.config.AllowList;
import sandvault.config.Settings;
import sandvault.launch.LaunchOptions;
import sandvault.launch.NetworkOptions;
import sandvault.network.Allowed;
import sandvault.network.Secret;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.plan.ServiceSpec;
import sandvault.policy.Destination;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;
import sandvault.session.VaultContext;
import sandvault.setup.SetupOptions;

/** Reads the options of a command line into the values that a launch takes. */
record TypedOptions(CommandLine line) {
    private static final List<Option> FOR_NETWORK =
            List.of(Option.ALLOW, Option.OFFLINE, Option.OPEN, Option.LEARN, Option.REACH, Option.PUBLISH);
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

    LaunchOptions launch(Optional<AgentSummary> agent, VaultContext context) throws IOException {
        boolean startsProgram = Grammar.command(line).has(Declaration.Trait.STARTS_SESSION);
        boolean wantsSimulator = startsProgram && (line.has(Option.IOS) || line.has(Option.IOS_GUI));
        return new LaunchOptions(
                agent,
                line.arguments(),
                line.operands().stream().findFirst().filter(_ -> startsProgram),
                !line.has(Option.NO_SANDBOX),
                line.has(Option.SSH),
                snapshot(),
                browser(),
                wantsSimulator ? Optional.of(new ServiceSpec.Simulator(line.has(Option.IOS_GUI))) : Optional.empty(),
                containers(context.settings()),
                network(),
                timeout(),
                line.has(Option.NATIVE_INSTALL),
                setup(context),
                line.has(Option.YES),
                line.verbosity());
    }

    SetupOptions setup(VaultContext context) {
        Command command = Grammar.command(line);
        boolean needsEngine = command.has(Declaration.Trait.STARTS_SESSION)
                || command == Command.VERIFY
                || (command == Command.BUILD && line.has(Option.CONTAINERS));
        // The name may be a typo, or come from a forgotten variable, or be meant for the agent.
        Optional<String> newVault = line.vault(context.host())
                .filter(choice -> !choice.typed() || line.has(Option.PROFILE))
                .map(choice -> choice + " names a new vault."
                        + (choice.typed() && command == Command.AGENT
                                ? " An agent's own --profile follows `--`."
                                : ""));
        return new SetupOptions(
                line.has(Option.REBUILD),
                !line.has(Option.NO_BUILD),
                line.has(Option.FIX_PERMISSIONS),
                newVault,
                needsEngine ? containers(context.settings()) : Optional.empty());
    }

    /** The option or the line of the settings that asks for containers, if any does and the command knows of them. */
    Optional<String> containers(Settings settings) {
        if (line.has(Option.NO_CONTAINERS) || !Grammar.command(line).options().contains(Option.CONTAINERS)) {
            return Optional.empty();
        }
        Optional<String> source =
                line.has(Option.CONTAINERS) ? Optional.of(Option.CONTAINERS.toString()) : settings.containers();
        if (source.isPresent() && (line.has(Option.SSH) || line.has(Option.NO_SANDBOX))) {
            throw new Failure("containers (" + source.get() + ") do not go with "
                    + (line.has(Option.SSH)
                            ? "--ssh, as they have to end with the session."
                            : "-x, as they are built on the kernel sandbox.")
                    + (line.has(Option.CONTAINERS) ? "" : " " + Option.NO_CONTAINERS + " overrides the setting."));
        }
        return source;
    }

    /** Lets in the environment variables that the options name. */
    VaultContext passingVariables(VaultContext context) throws IOException {
        if (!line.has(Option.ENV) || !Grammar.command(line).options().contains(Option.ENV)) {
            return context;
        }
        Settings settings = context.settings();
        for (String name : items(Option.ENV)) {
            if (name.contains("=")) {
                throw new Failure(Option.ENV
                        + " takes a name alone, as a value would show in ps. Write `NAME=value sv ... --env NAME`.");
            }
            settings = settings.passing(name, Option.ENV.toString());
            if (!context.host().variables().containsKey(name)) {
                throw new Failure(Option.ENV + " names " + name + ", which is not set. Export it first.");
            }
        }
        List<String> passed = Secret.keptOut(context.with(settings)).pass();
        for (String name : items(Option.ENV)) {
            if (!passed.contains(name)
                    || settings.keys().stream()
                            .anyMatch(key -> key.secretVariables().contains(name))) {
                throw new Failure(Option.ENV + " names " + name
                        + ", which holds an API key that is set up to stay outside the sandbox.");
            }
        }
        return context.with(settings);
    }

    boolean changesNetwork() {
        return !Collections.disjoint(line.options().keySet(), FOR_NETWORK);
    }

    NetworkOptions network() throws IOException {
        if (!changesNetwork()) {
            return NetworkOptions.NONE;
        }
        List<Network.Grant> allowed = new AllowList(Image.running())
                .grants(
                        items(Option.ALLOW),
                        "listed",
                        Option.ALLOW.toString(),
                        problem -> new Failure(Option.ALLOW + " " + problem + "."));
        return new NetworkOptions(
                allowed,
                CommandLine.joined(ports(Option.REACH, Network.Use.REACH), ports(Option.PUBLISH, Network.Use.PUBLISH)),
                wish());
    }

    /** The hosts and ports that {@code sv allow} is given. */
    Allowed toAllow() throws IOException {
        for (String word : line.allWords()) {
            if (word.matches(":?\\d+")) {
                throw new Failure(word + " is no host. A port follows --reach or --publish.");
            }
        }
        return Allowed.NOTHING.plus(new Allowed(
                entries(line.allWords(), "the list for `sv allow`"),
                ports(Option.REACH, Network.Use.REACH).stream()
                        .map(Network.Port::number)
                        .toList(),
                ports(Option.PUBLISH, Network.Use.PUBLISH).stream()
                        .map(Network.Port::number)
                        .toList()));
    }

    /** Checks entries of an allow-list, and gives each the one spelling under which it is stored. */
    List<String> entries(List<String> values, String source) throws IOException {
        List<String> entries = items(values);
        var _ = new AllowList(Image.running())
                .grants(entries, "", source, problem -> new Failure(source + " " + problem + "."));
        return entries.stream()
                .map(entry ->
                        HostPattern.parse(entry).map(HostPattern::toString).orElse(entry))
                .toList();
    }

    Optional<Duration> timeout() {
        Optional<String> given = line.value(Option.TIMEOUT);
        if (given.isEmpty()) {
            return Optional.empty();
        }
        Matcher parts = Pattern.compile("(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m)?(?:(\\d{1,9})s)?")
                .matcher(given.get());
        List<ChronoUnit> units = List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
        Duration time = Duration.ZERO;
        for (int i = 0; parts.matches() && i < units.size(); i++) {
            time = time.plus(Long.parseLong(Objects.requireNonNullElse(parts.group(i + 1), "0")), units.get(i));
        }
        if (time.isZero() || time.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new Failure(
                    Option.TIMEOUT + " needs a time from 1s to 365d with its unit, as in 90s, 45m or 1h30m, not \""
                            + given.get() + "\".");
        }
        return Optional.of(time);
    }

    private NetworkOptions.Wish wish() {
        if (line.has(Option.OFFLINE)) {
            return NetworkOptions.Wish.OFFLINE;
        }
        if (line.has(Option.OPEN)) {
            return NetworkOptions.Wish.OPEN;
        }
        return line.has(Option.LEARN) ? NetworkOptions.Wish.LEARN : NetworkOptions.Wish.AS_USUAL;
    }

    private LaunchOptions.SnapshotMode snapshot() {
        if (line.has(Option.SNAPSHOT)) {
            return LaunchOptions.SnapshotMode.ALWAYS;
        }
        return line.has(Option.NO_SNAPSHOT) ? LaunchOptions.SnapshotMode.NEVER : LaunchOptions.SnapshotMode.USUAL;
    }

    /** The command line keeps only the last of these options. */
    private Optional<Browser.Kind> browser() {
        if (line.has(Option.CHROME)) {
            return Optional.of(Browser.Kind.CHROME);
        }
        if (line.has(Option.LIGHTPANDA)) {
            return Optional.of(Browser.Kind.LIGHTPANDA);
        }
        return line.has(Option.BROWSER) ? Optional.of(Browser.Kind.ANY) : Optional.empty();
    }

    private List<String> items(Option option) {
        return items(line.values(option));
    }

    private static List<String> items(List<String> values) {
        return values.stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    private List<Network.Port> ports(Option option, Network.Use use) {
        if (items(option).size() > Network.MAX_PORTS) {
            throw new Failure(option + " takes up to " + Network.MAX_PORTS + " ports.");
        }
        var ports = new ArrayList<Network.Port>();
        for (String text : items(option)) {
            int number = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
            if (number < Network.LOWEST_PORT || number > Destination.MAX_PORT) {
                throw new Failure(option + " needs a port from " + Network.LOWEST_PORT + " to " + Destination.MAX_PORT
                        + ", not \"" + text + "\".");
            }
            ports.add(new Network.Port(number, use, option.toString()));
        }
        return ports;
    }
}
