package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.os.Randomness;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** Finds the clone of a project and a task, or a name for a new one that no other project has. */
record Naming(Project project, String task, HostTools tools) {
    private static final int MAX_NAME_BYTES = 150;

    /** Chooses the clone. The caller must hold the records' lock. */
    Clone choose() throws IOException {
        VaultContext context = tools.context();
        Vault vault = context.vault();
        String origin = origin();
        Optional<Clone> known = find();
        if (known.isPresent()) {
            return dated(known.get().of(project.identity(), origin));
        }
        List<Clone> all = Clone.all(vault, context.host());
        for (Clone other : all) {
            // Another project was at this path before.
            if (other.project().equals(project.identity()) && other.task().equals(task)) {
                other.of("", other.origin()).write(context);
            }
        }
        String base = project.name() + (task.isEmpty() ? "" : "-" + task);
        if (project.name().matches("\\.{0,2}")
                || !Text.printable(base).equals(base)
                || base.contains("\n")
                || base.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new Failure("\"" + project.name()
                    + "\" cannot name a clone. It needs 1 to 150 bytes, and no control characters.");
        }
        String newId = Randomness.token();
        for (int number = 1; ; number++) {
            String name = number == 1 ? base : base + "-" + number;
            // A clone whose record is lost keeps its id.
            String id = CloneMarker.read(Clone.folder(vault, name), vault).orElse(newId);
            var clone = new Clone(name, id, 0, project.identity(), task, origin, "", "", "");
            List<Clone> namesakes = all.stream()
                    .filter(other -> other.name().equalsIgnoreCase(clone.name()))
                    .toList();
            if (canGiveUpTheirName(namesakes)
                    && (clone.isThere(vault)
                            ? task.isEmpty() && isEarlierClone(clone)
                            : !Files.exists(clone.key(vault), NOFOLLOW_LINKS))) {
                for (Clone namesake : namesakes) {
                    // The new record replaces one of exactly its name in a single step.
                    if (!namesake.name().equals(clone.name())) {
                        Files.delete(namesake.file(context));
                    }
                }
                return dated(clone);
            }
        }
    }

    /** A clone that is about to be made is dated, so that the sessions of an earlier one are not undone in it. */
    private Clone dated(Clone clone) {
        return clone.isThere(tools.context().vault()) ? clone : clone.madeAt(System.currentTimeMillis());
    }

    /** The project's clones, whatever their task. */
    static List<Clone> allOf(Project project, HostTools tools) throws IOException {
        var clones = new ArrayList<Clone>();
        for (String task : Clone.all(tools.context().vault(), tools.context().host()).stream()
                .map(Clone::task)
                .distinct()
                .sorted()
                .toList()) {
            new Naming(project, task, tools).find().ifPresent(clones::add);
        }
        return clones;
    }

    Optional<Clone> find() throws IOException {
        VaultContext context = tools.context();
        for (Clone clone : Clone.all(context.vault(), context.host())) {
            if (!clone.task().equals(task)) {
                continue;
            }
            boolean samePlace = clone.project().equals(project.identity());
            boolean moved = clone.project().startsWith("/") && !Files.exists(Path.of(clone.project()));
            boolean sameOrigin = origin().equals(clone.origin());
            if ((samePlace && (sameOrigin || clone.remote().isEmpty()))
                    || ((samePlace || moved) && hasRemoteFor(clone))) {
                return Optional.of(clone);
            }
        }
        return Optional.empty();
    }

    private boolean canGiveUpTheirName(List<Clone> clones) throws IOException {
        VaultContext context = tools.context();
        for (Clone clone : clones) {
            // The lock is checked first, because a clone that is being made has no folder until just before the lock is
            // released.
            if (Lock.isHeld(clone.lock(context)) || !clone.isAbandoned(context.vault())) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns what distinguishes a project from a later one at the same path: its origin, or else its folder's creation
     * time.
     */
    private String origin() throws IOException {
        if (project.origin().isEmpty() && project instanceof Project.Local local) {
            return "made " + Files.getAttribute(local.store(), "creationTime") + " as " + Disk.inode(local.store());
        }
        return project.origin().map(Address::identity).orElse("");
    }

    /** Checks the serving command too, because the remote of an earlier clone of the same name has the same URL. */
    private boolean hasRemoteFor(Clone clone) throws IOException {
        return pointsAt(clone) && clone.isServedBy(remoteSetting(clone, "uploadpack"));
    }

    private boolean pointsAt(Clone clone) throws IOException {
        return remoteSetting(clone, "url")
                .equals(clone.folder(tools.context().vault()).toString());
    }

    /** Returns a setting of the clone's remote, or an empty string if it is unset. */
    private String remoteSetting(Clone clone, String key) throws IOException {
        String remote = clone.remote().isEmpty() ? RemoteSetting.USUAL : clone.remote();
        return project instanceof Project.Local local
                ? tools.ask(local.top(), "config", "remote." + remote + "." + key)
                        .orElse("")
                : "";
    }

    /**
     * Whether the folder is this project's clone, made by the original SandVault or with its record lost. A session
     * that lies about this only gains a clone that it would get anyway.
     */
    private boolean isEarlierClone(Clone clone) throws IOException {
        Vault vault = tools.context().vault();
        if (CloneMarker.read(clone.folder(vault), vault).isPresent() ? hasRemoteFor(clone) : pointsAt(clone)) {
            return true;
        }
        Programs.Result said = new InClone(tools.context(), clone, (_, _) -> {}).attempt("origin");
        return said.succeeded()
                && project.origin()
                        .filter(origin -> origin.identity()
                                .equals(new Address(said.output().strip()).identity()))
                        .isPresent();
    }
}
