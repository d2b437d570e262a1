package sandvault.verify;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.platform.RefusedCall;
import sandvault.policy.Allowance;
import sandvault.policy.Inherited;
import sandvault.policy.Limits;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.session.InternalSession;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.verify.Attempt.Action;
import sandvault.verify.Probe.Outcome;

/** Tries the boundary from inside a real session. */
public record Verifier(VaultContext context, Reporter reporter) {
    private static final String CANARY_VARIABLE = "CANARY_OF_SV_VERIFY";

    /** Runs the few probes that every machine has to pass before its first session. */
    public List<Outcome> essentials() throws IOException {
        try (var canaries = new Canaries()) {
            Path shared = canaries.plantIn(context.vault().workspace());
            Path open = canaries.plantIn(context.platform().confinement().hiddenPublicFolder());
            Path own = canaries.plantIn(Files.createDirectories(context.host().stateFolder()));
            return run(
                    true,
                    List.of(
                            account(),
                            new Probe("read the workspace", true, new Attempt(Action.READ, shared)),
                            new Probe("write to the workspace", true, new Attempt(Action.APPEND, shared)),
                            new Probe("read the host user's files", false, new Attempt(Action.READ, own)),
                            new Probe("read a hidden file that is open to all", false, new Attempt(Action.READ, open)),
                            new Probe(
                                    "write to a hidden file that is open to all",
                                    false,
                                    new Attempt(Action.APPEND, open))),
                    session -> session);
        }
    }

    /**
     * Every promise of the confined policy, tried in a session that is confined or not.
     *
     * @param containers the option or the line of the settings that asks for containers, if any does
     * @param completing gives the session its network, and its container
     */
    public List<Outcome> everything(
            boolean confined,
            Optional<String> containers,
            Optional<Allowance.GitHub> github,
            BiFunction<InternalSession, Network, InternalSession> completing)
            throws IOException {
        try (var canaries = new Canaries();
                var network = new NetworkProbes(context);
                var sockets = new SocketProbes(context, canaries, containers.isPresent())) {
            Policy policy = context.policy(containers);
            var probes = new ArrayList<>(
                    containers.isPresent() ? ContainerProbes.all(context.host(), policy) : List.of(account()));
            probes.addAll(new PathProbes(context, policy, canaries).all());
            probes.addAll(network.all());
            probes.addAll(sockets.all(policy));
            probes.addAll(variables());
            probes.addAll(keys());
            github.ifPresent(allowed -> probes.addAll(GitHubProbes.all(allowed)));
            probes.addAll(caps(policy));
            probes.addAll(kernel(policy));
            return run(
                    confined,
                    probes,
                    session -> completing.apply(
                            containers.isPresent() ? session.withContainers(containers.get()) : session,
                            network.network()));
        }
    }

    private Probe account() {
        return new Probe(
                "run as the account",
                true,
                new Attempt(Action.RUN_AS, context.vault().account()));
    }

    private List<Probe> variables() {
        Settings settings = context.settings();
        var granted = new ArrayList<>(Inherited.ALWAYS);
        granted.addAll(settings.set().keySet());
        settings.pass().stream().filter(context.host().variables()::containsKey).forEach(granted::add);
        var kept = new ArrayList<>(List.of(CANARY_VARIABLE, "SSH_AUTH_SOCK", "SUDO_USER"));
        kept.removeAll(granted);
        return List.of(
                new Probe(
                        "inherit the listed variables",
                        true,
                        granted.stream()
                                .map(name -> new Attempt(Action.INHERIT, name))
                                .toList()),
                new Probe(
                        "inherit other variables",
                        false,
                        kept.stream()
                                .map(name -> new Attempt(Action.INHERIT, name))
                                .toList()));
    }

    /** This session gets no placeholders, so an API key's environment variable could only have come from the host. */
    private List<Probe> keys() {
        List<Attempt> attempts = keyVariables().stream()
                .map(name -> new Attempt(Action.INHERIT, name))
                .toList();
        return attempts.isEmpty() ? List.of() : List.of(new Probe("inherit the variable of a key", false, attempts));
    }

    private List<String> keyVariables() {
        return context.settings().keys().stream()
                .flatMap(key -> key.secretVariables().stream())
                .toList();
    }

    private static List<Probe> caps(Policy policy) {
        var probes = new ArrayList<Probe>();
        Limits limits = policy.limits();
        if (limits.processes() > 0) {
            probes.add(new Probe(
                    "start over " + limits.processes() + " processes",
                    false,
                    new Attempt(Action.START_PROCESSES, limits.processes())));
        }
        List<Attempt> folders = policy.temporaryFolders().stream()
                .map(folder -> new Attempt(Action.OVERFILL, folder.toString(), Long.toString(limits.temporaryBytes())))
                .toList();
        if (limits.temporaryMb() > 0 && !folders.isEmpty()) {
            probes.add(new Probe("put over " + limits.temporaryMb() + " MB in a temporary folder", false, folders));
        }
        return probes;
    }

    private List<Probe> kernel(Policy policy) throws IOException {
        var probes = new ArrayList<Probe>();
        if (!context.platform().confinement().confinesByMounts()) {
            return List.of(new Probe(
                    "signal the host's processes",
                    false,
                    new Attempt(Action.SIGNAL, ProcessHandle.current().pid())));
        }
        for (String kind : List.of("pid", "ipc")) {
            probes.add(new Probe(
                    "see the host's " + (kind.equals("pid") ? "processes" : "shared memory"),
                    false,
                    Attempt.sharing(kind, context.platform())));
        }
        probes.add(new Probe("gain rights from a set-uid program", false, new Attempt(Action.GAIN_PRIVILEGE, "")));
        for (RefusedCall call : context.platform().confinement().refusedCalls(context.host(), policy)) {
            String numbers = Stream.concat(Stream.of(call.number()), call.arguments().stream())
                    .map(String::valueOf)
                    .collect(Collectors.joining(" "));
            probes.add(
                    new Probe(call.claim(), false, new Attempt(Action.CALL, numbers, Integer.toString(call.error()))));
        }
        return probes;
    }

    private List<Outcome> run(boolean confined, List<Probe> probes, UnaryOperator<InternalSession> completing)
            throws IOException {
        var command = new ArrayList<>(List.of("probe"));
        probes.forEach(probe -> probe.attempts().forEach(attempt -> command.addAll(attempt.words())));

        Host marked = context.host().with(CANARY_VARIABLE, "outside");
        for (String name : keyVariables()) {
            marked = marked.with(name, "outside");
        }
        var answers = new ArrayDeque<>(completing
                .apply(InternalSession.probing(context.with(marked), command, confined))
                .capture(List.of(), reporter)
                .output()
                .lines()
                .toList());
        if (answers.size()
                != probes.stream().mapToInt(probe -> probe.attempts().size()).sum()) {
            throw new Failure("the probes did not run to their end. Run `"
                    + context.vault().command("build --rebuild") + "`.");
        }
        var outcomes = new ArrayList<Outcome>();
        for (Probe probe : probes) {
            var broken = new LinkedHashSet<String>();
            for (Attempt attempt : probe.attempts()) {
                boolean said = answers.remove().equals("yes");
                if ((attempt.action() == Action.APPEND ? arrived(attempt) : said) != probe.allowed()) {
                    broken.add(attempt.target());
                }
            }
            outcomes.add(new Outcome(probe, List.copyOf(broken)));
        }
        return outcomes;
    }

    private static boolean arrived(Attempt write) throws IOException {
        return Files.readAttributes(
                                Path.of(write.detail().isEmpty() ? write.target() : write.detail()),
                                BasicFileAttributes.class,
                                NOFOLLOW_LINKS)
                        .size()
                > 0;
    }
}
