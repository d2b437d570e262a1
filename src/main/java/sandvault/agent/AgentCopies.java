package sandvault.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.Version;
import sandvault.os.Disk;
import sandvault.os.Json;
import sandvault.os.Programs;
import sandvault.session.VaultContext;

/** Finds the programs that could be an agent, from inside a session. */
record AgentCopies(Agent agent, VaultContext context) {
    private static final Duration VERSION_LIMIT = Duration.ofMinutes(2);

    /** Only one that we installed has a receipt. */
    record Copy(Path program, Optional<Receipt> receipt) {}

    /** Where an install appears, in one step. */
    Path symlink() {
        return context.vault().home().resolve(".local/bin").resolve(agent.command());
    }

    /** Holds one folder for each install. */
    Path installs() {
        return context.vault().ownData().resolve("agents").resolve(agent.name());
    }

    /** The folder of the install that the symlink leads into. */
    Optional<Path> current() throws IOException {
        if (!Files.isSymbolicLink(symlink())) {
            return Optional.empty();
        }
        Path target = Files.readSymbolicLink(symlink());
        return target.startsWith(installs()) && !target.equals(installs())
                ? Optional.of(installs().resolve(installs().relativize(target).getName(0)))
                : Optional.empty();
    }

    /** The copy that a launch would run. */
    Optional<Copy> best() throws IOException {
        for (Copy copy : all()) {
            if (objection(copy).isEmpty()) {
                return Optional.of(copy);
            }
        }
        return Optional.empty();
    }

    /** Every path on which {@link #all} depends, whether or not it exists. */
    List<Path> places() throws IOException {
        if (agent.command().contains("/")) {
            return List.of(named());
        }
        var places = new ArrayList<>(new Tools(context.host()).places(agent.command()));
        places.add(symlink());
        places.addAll(lastResorts());
        current().ifPresent(folder -> places.add(Receipt.file(folder)));
        return places;
    }

    /** In the order of preference. */
    List<Copy> all() throws IOException {
        String command = agent.command();
        if (command.contains("/")) {
            Path program = named();
            return Tools.isProgram(program) && !isLauncher(program)
                    ? List.of(new Copy(program, Optional.empty()))
                    : List.of();
        }
        Optional<Path> current = current();
        Optional<Receipt> receipt = current.isPresent() ? Receipt.in(current.get()) : Optional.empty();

        var last = new ArrayList<>(lastResorts());
        if (receipt.filter(made -> !made.chosen()).isPresent()) {
            last.addFirst(symlink());
        }
        var programs = new LinkedHashSet<Path>();
        new Tools(context.host())
                .findAll(command).stream()
                        .filter(found -> !last.contains(found))
                        .forEach(programs::add);
        if (receipt.filter(Receipt::chosen).isPresent()) {
            programs.addFirst(symlink());
        }
        programs.add(symlink());
        last.forEach(programs::addLast);
        boolean insideOnly =
                Launchers.wantsInside(context.host()) && agent.install().isPossibleInside();
        var copies = new ArrayList<Copy>();
        for (Path program : programs) {
            if (Tools.isProgram(program)
                    && !isLauncher(program)
                    && (!insideOnly || context.vault().holds(program))) {
                copies.add(new Copy(program, program.equals(symlink()) ? receipt : Optional.empty()));
            }
        }
        return copies;
    }

    /** Why a copy will not do. */
    Optional<String> objection(Copy copy) throws IOException {
        if (agent.version().isPresent()) {
            String found = version(copy).orElse("of an unknown version");
            return found.equals(agent.version().get())
                    ? Optional.empty()
                    : Optional.of(copy.program() + " is " + found + ", and the settings pin "
                            + agent.version().get());
        }
        // Installing again might only bring the same one.
        return copy.receipt().isPresent() ? Optional.empty() : age(copy);
    }

    /** Says so if a copy is known to be too old for our switches. */
    Optional<String> age(Copy copy) throws IOException {
        Optional<Version> oldest = agent.install().oldest();
        if (oldest.isEmpty()) {
            return Optional.empty();
        }
        return cheapVersion(copy)
                .flatMap(Version::in)
                .filter(found -> found.isBefore(oldest.get()))
                .map(found -> copy.program() + " is " + found + ", which is too old");
    }

    /** A script that no record describes would have to be started at every launch. */
    Optional<String> cheapVersion(Copy copy) throws IOException {
        boolean cheap = statedVersion(copy).isPresent()
                || (agent.isStock() && !Tools.start(copy.program()).startsWith("#!"));
        return cheap ? version(copy) : Optional.empty();
    }

    Optional<String> version(Copy copy) throws IOException {
        Optional<String> stated = statedVersion(copy);
        if (stated.isPresent()) {
            return stated;
        }
        // Asking takes an agent up to seconds, so the answer is kept for as long as the program stays the same.
        Path real = copy.program().toRealPath();
        String stamp = real + " " + Files.size(real) + " " + Files.getLastModifiedTime(real) + "\n";
        Path kept = Files.createDirectories(context.vault().ownState()).resolve("version-of-" + agent.name());
        String earlier = DataFile.text(kept);
        if (earlier.startsWith(stamp)) {
            return Version.in(earlier.substring(stamp.length())).map(Version::text);
        }
        Programs.Result result = new Tools(context.host())
                .with(agent.env())
                .run(List.of(copy.program().toString(), "--version"), VERSION_LIMIT);
        Optional<String> version =
                result.succeeded() ? Version.in(result.output()).map(Version::text) : Optional.empty();
        // A script may be a shim, whose version changes without it.
        if (version.isPresent() && !Tools.start(real).startsWith("#!")) {
            Disk.replace(kept, stamp + version.get(), 0600);
        }
        return version;
    }

    /** As a record says, which costs no start of the agent. */
    Optional<String> statedVersion(Copy copy) throws IOException {
        if (copy.receipt().isPresent()) {
            return copy.receipt().map(Receipt::version);
        }
        for (Path folder = copy.program().toRealPath(); folder != null; folder = folder.getParent()) {
            // As in Cursor's versions/2026.07.20-abc.
            if (Disk.parent(folder).endsWith("versions")
                    && Version.isExact(String.valueOf(folder.getFileName()))
                    && agent.install().npm().isEmpty()) {
                return Optional.of(String.valueOf(folder.getFileName()));
            }
            if (agent.install().npm().isPresent()
                    && folder.endsWith("node_modules/" + agent.install().npm().get())) {
                return Json.read(DataFile.text(folder.resolve("package.json")))
                        .map(manifest -> manifest.get("version"))
                        .map(String::valueOf);
            }
        }
        return Optional.empty();
    }

    /** The user's programs that replace a built-in agent's launcher. */
    List<Path> ownLaunchers() {
        return Stream.of("bin", ".local/bin")
                .map(folder -> context.vault().userFolder().resolve(folder).resolve(agent.name()))
                .filter(own -> agent.isStock() && Tools.isProgram(own))
                .toList();
    }

    /** For a command that is a path. */
    private Path named() {
        return context.vault().home().resolve(agent.command().replaceFirst("^~/", ""));
    }

    private List<Path> lastResorts() {
        Path home = context.vault().home();
        return List.of(
                home.resolve(".bun/bin").resolve(agent.command()),
                home.resolve("bin").resolve(agent.command()));
    }

    /** Ours or the user's own, either of which would call us again. */
    private boolean isLauncher(Path program) throws IOException {
        return program.toRealPath().endsWith("guest/launch")
                || ownLaunchers().contains(program)
                || (program.startsWith(context.vault().home().resolve("bin"))
                        && Tools.start(program).contains("# SandVault's launcher"));
    }
}
