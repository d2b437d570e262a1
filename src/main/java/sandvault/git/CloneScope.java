package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Lock;
import sandvault.policy.Network;
import sandvault.policy.Source;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** A clone of a project has that project's settings, and its sessions see nothing else of the workspace. */
public record CloneScope(VaultContext context) {
    /** For a session that starts at a path. In a monorepo the matching folder of the source says which project is meant. */
    public VaultContext startingIn(Path path) throws IOException {
        Vault vault = context.vault();
        Optional<Clone> clone = cloneAround(path);
        if (clone.isEmpty() || !clone.get().isThere(vault)) {
            return context;
        }
        Path folder = clone.get().folder(vault);
        Path inSource = Path.of(clone.get().project()).resolve(folder.relativize(path));
        Optional<Path> project = projects().filter(inSource::startsWith).findFirst();
        return project.isEmpty() ? context : context.inClone(folder, project.get());
    }

    /** Points the records of a project's clones to its new place. They would else lose its settings and its allow-list. */
    public void followMove(Path from, Path to) throws IOException {
        if (!Files.isDirectory(Clone.records(context.vault(), context.host()))) {
            return;
        }
        Lock.holding(Clone.recordsLock(context), () -> {}, () -> {
            for (Clone clone : Clone.all(context.vault(), context.host())) {
                Optional<Path> source = clone.project().startsWith("/")
                        ? afterMove(Path.of(clone.project()), from, to)
                        : Optional.empty();
                if (source.isPresent()) {
                    clone.of(source.get().toString(), clone.origin()).write(context);
                }
            }
        });
    }

    /** Where a clone's source lies now, if it has moved with the project. In a monorepo it lies above the project. */
    private static Optional<Path> afterMove(Path source, Path from, Path to) {
        if (source.startsWith(from)) {
            return Optional.of(to.resolve(from.relativize(source)));
        }
        if (!from.startsWith(source) || Files.exists(source) || !to.endsWith(source.relativize(from))) {
            return Optional.empty();
        }
        return Optional.of(to.resolve(from.relativize(source)).normalize());
    }

    /** For sv's own work at a path, which can run what an agent left in the clone. That gets no network either. */
    VaultContext workingIn(Path path) throws IOException {
        Vault vault = context.vault();
        Optional<Clone> clone = cloneAround(path);
        Optional<Path> project = clone.map(found -> Path.of(found.project()))
                .flatMap(source -> projects()
                        .filter(one -> one.startsWith(source) || source.startsWith(one))
                        .findFirst());
        return project.isEmpty()
                ? context
                : context.inClone(clone.orElseThrow().folder(vault), project.get())
                        .with(context.settings()
                                .with(Network.OPEN.with(Network.Mode.OFFLINE, Source.BUILT_IN.label())));
    }

    /** Without a project in the vault, no clone has settings to take, so the records are not read. */
    private Optional<Clone> cloneAround(Path path) throws IOException {
        Vault vault = context.vault();
        return vault.scope().hasProjectIn(vault.name()) ? Clone.around(path, context) : Optional.empty();
    }

    private Stream<Path> projects() {
        return context.vault().scope().allProjects().stream()
                .filter(project -> project.vault().equals(context.vault().name()))
                .map(project -> project.path());
    }
}
