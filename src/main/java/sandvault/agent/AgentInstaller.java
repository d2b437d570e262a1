package sandvault.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.agent.AgentCopies.Copy;
import sandvault.config.Agent;
import sandvault.config.Version;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/** Installs an agent inside a session: into a folder of its own, which one symlink makes current once it has run. */
public record AgentInstaller(Agent agent, VaultContext context, Reporter reporter) {
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(20);
    private static final Duration FIRST_RUN_LIMIT = Duration.ofMinutes(5);
    private static final String LATEST = "latest";

    /** Refuses what {@link #update} could not do. */
    public static void checkUpdate(Agent agent, Optional<String> version) {
        if (!agent.install().isPossibleInside()) {
            throw new Failure(
                    agent.name() + " has no installer. Give it one under [agents." + agent.name() + ".install].");
        }
        if (version.filter(text -> !Version.isExact(text) && !text.matches("[a-z]{1,20}"))
                .isPresent()) {
            throw new Failure(
                    "\"" + version.get() + "\" is neither an exact version, as in 1.2.3, nor a tag such as latest.");
        }
        if (version.isPresent() && agent.version().isPresent() && !version.equals(agent.version())) {
            throw new Failure("the settings pin " + agent.name() + " at "
                    + agent.version().get() + ". Change version there.");
        }
    }

    public void update(Optional<String> version) throws IOException {
        agent.version().ifPresent(pin -> reporter.notice("the settings pin " + agent.name() + " at " + pin));
        locked(() -> install(version.or(agent::version).orElse(LATEST), true));
    }

    public void installIfMissing() throws IOException {
        var _ = ensure();
    }

    /** The copy to run, installed first if there is none. */
    Copy ensure() throws IOException {
        Optional<Copy> found = copies().best();
        if (found.isPresent()) {
            return found.get();
        }
        List<Copy> unfit = copies().all();
        Optional<String> objection = unfit.isEmpty() ? Optional.empty() : copies().objection(unfit.getFirst());
        if (!agent.install().isPossibleInside()) {
            throw notInstalled(objection);
        }
        objection.ifPresent(reporter::notice);
        if (!context.host().variable(Launchers.NO_INSTALL).isEmpty()) {
            throw new Failure(agent.title() + " is not installed, and --no-build forbids a change.");
        }
        locked(() -> {
            // Another session may have done it meanwhile.
            if (copies().best().isEmpty()) {
                install(agent.version().orElse(LATEST), false);
            }
        });
        return copies().best()
                .orElseThrow(() -> new Failure("the " + agent.name() + " that was installed is gone again"));
    }

    private void locked(Lock.Work work) throws IOException {
        Path lock = Files.createDirectories(copies().installs()).resolveSibling(agent.name() + ".lock");
        Lock.holding(lock, () -> reporter.notice("waiting for another session to install " + agent.title()), work);
    }

    private void install(String version, boolean chosen) throws IOException {
        Optional<Path> previous = copies().current();
        Path folder = Files.createTempDirectory(copies().installs(), "");
        try (var _ = reporter.progress("", Duration.ofSeconds(1))) {
            boolean byScript = prefersScript(previous, version);
            String source = byScript
                    ? agent.install().script().orElseThrow()
                    : "npm:" + agent.install().npm().orElseThrow();
            reporter.notice("installing " + agent.title() + " (" + version + ") inside the sandbox, from " + source);
            Optional<String> digest = byScript ? Optional.of(runScript(source, version, folder)) : Optional.empty();
            if (!byScript) {
                runNpm(version, folder);
            }
            Path program = program(folder);
            var receipt = new Receipt(tryOut(program, version), source, digest, chosen);
            receipt.writeIn(folder);
            makeCurrent(program);
            reporter.notice("installed " + agent.title() + " " + receipt.version());
        } catch (Failure failure) {
            throw new Failure(agent.title() + " was not installed: " + failure.text());
        } finally {
            // The one before stays, as a running session may use it. After a failure, so does the one before that.
            boolean done = copies().current().equals(Optional.of(folder));
            for (Path other : Disk.list(copies().installs())) {
                boolean keep = done
                        ? other.equals(folder) || previous.equals(Optional.of(other))
                        : !other.equals(folder) && Receipt.in(other).isPresent();
                if (!keep) {
                    Disk.deleteTree(other);
                }
            }
        }
    }

    private boolean prefersScript(Optional<Path> previous, String version) throws IOException {
        Agent.Install install = agent.install();
        if (install.script().isEmpty() || install.npm().isEmpty()) {
            return install.script().isPresent();
        }
        if (!version.equals(LATEST) && install.scriptVersion().isEmpty()) {
            return false;
        }
        return Launchers.wantsInside(context.host())
                || (previous.isPresent()
                        && Receipt.in(previous.get()).flatMap(Receipt::sha256).isPresent())
                || !new NodeJs(context, reporter).canInstall(agent);
    }

    private void runNpm(String version, Path folder) throws IOException {
        String name = agent.install().npm().orElseThrow();
        var npm = new ArrayList<>(List.of("npm", "install", "--global", "--prefix", folder.toString()));
        npm.addAll(List.of("--no-audit", "--no-fund", "--no-update-notifier", "--allow-scripts=" + name));
        // With no tag npm would quietly pick whichever old release fits the Node.js.
        npm.add(name + "@" + version);
        new NodeJs(context, reporter).forInstalling(agent).check("npm", npm, INSTALL_LIMIT);
    }

    /** Returns the script's digest. It gets the folder as its home, so it can leave nothing half done in the real one. */
    private String runScript(String address, String version, Path folder) throws IOException {
        Path script = folder.resolve("install.sh");
        var tools = new Tools(context.host());
        String digest = tools.download(address, script);
        var command = new ArrayList<>(List.of("/bin/bash", script.toString()));
        var placeholders =
                new Placeholders(Map.of("version", version), context.host().variables());
        if (!version.equals(LATEST)) {
            agent.install().scriptVersion().forEach(word -> command.add(placeholders.fill(word)));
        }
        var variables = new HashMap<>(Map.of("HOME", folder.toString()));
        Map.of(
                        "XDG_BIN_DIR",
                        ".local/bin",
                        "XDG_DATA_HOME",
                        ".local/share",
                        "XDG_STATE_HOME",
                        ".local/state",
                        "XDG_CONFIG_HOME",
                        ".config")
                .forEach((name, below) ->
                        variables.put(name, folder.resolve(below).toString()));
        agent.install().scriptEnv().forEach((name, value) -> variables.put(name, placeholders.fill(value)));
        // Without the launchers, which an installer would take for an earlier install, and might run.
        variables.put(
                "PATH",
                folder.resolve(".local/bin") + ":"
                        + Arrays.stream(context.host().variable("PATH").split(":", -1))
                                .filter(entry -> !entry.endsWith("launchers")
                                        && !entry.equals(context.vault().home() + "/bin"))
                                .collect(Collectors.joining(":")));
        tools.with(variables).check("its script", command, INSTALL_LIMIT);
        return digest;
    }

    private Path program(Path folder) {
        return Stream.of("bin", ".local/bin", "." + agent.name() + "/bin")
                .map(below -> folder.resolve(below).resolve(agent.command()))
                .filter(Tools::isProgram)
                .findFirst()
                .orElseThrow(() -> new Failure("its installer left no program " + agent.command()));
    }

    /** Returns the version of a program that has shown that it runs. */
    private String tryOut(Path program, String wanted) throws IOException {
        var command = new ArrayList<>(new NodeJs(context, reporter).command(agent, program));
        command.add("--version");
        String said = new Tools(context.host())
                .with(agent.env())
                .check("`" + agent.command() + " --version`", command, FIRST_RUN_LIMIT);
        String version = copies().statedVersion(new Copy(program, Optional.empty()))
                .or(() -> Version.in(said).map(Version::text))
                .orElse("unknown");
        if (Version.isExact(wanted) && !wanted.equals(version)) {
            throw new Failure("its installer gives version " + version + ", not " + wanted);
        }
        return version;
    }

    private void makeCurrent(Path program) throws IOException {
        Path symlink = copies().symlink();
        Path draft = Files.createDirectories(Disk.parent(symlink)).resolve("." + agent.command() + ".new");
        if (Files.isRegularFile(symlink, NOFOLLOW_LINKS)) {
            Path kept = Disk.keepCopy(symlink);
            reporter.notice("your own " + symlink + " is now " + kept);
        }
        Files.deleteIfExists(draft);
        Files.move(Files.createSymbolicLink(draft, program), symlink, StandardCopyOption.ATOMIC_MOVE);
    }

    private AgentCopies copies() {
        return new AgentCopies(agent, context);
    }

    /** For an agent that sv does not install. The objection is to a copy that is there. */
    Failure notInstalled(Optional<String> objection) {
        return new Failure(objection.orElse("the sandbox has no program " + agent.command()) + ". Install it with `"
                + context.vault().command("shell") + "`, or on the host outside your home.");
    }
}
