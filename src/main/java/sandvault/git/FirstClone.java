package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** Makes a new clone in a staging folder. No session has touched it yet, so the host's git can safely run there. */
record FirstClone(HostTools tools, boolean withChanges, boolean progress) {
    /** Makes it at the target, for a clone that will lie at that place. */
    void make(Project project, String task, Path target, Path place) throws IOException {
        var workingTrees = new LinkedHashMap<Path, Path>();
        switch (project) {
            case Project.Remote(Address address) -> {
                HostTools trusted = tools.with(address.secretAsSetting());
                copy(trusted, address.clean(), target, List.of());
                if (Files.exists(target.resolve(".gitmodules"))) {
                    fetchSubmodules(address, trusted, target);
                }
            }
            case Project.Local local -> workingTrees.putAll(copyLocal(local, target, Optional.empty()));
        }
        if (!task.isEmpty()) {
            tools.git(target, "checkout", "--quiet", "-B", "sv/" + task);
        } else if (tools.ask(target, "symbolic-ref", "--quiet", "HEAD").isEmpty()) {
            // A detached HEAD gets a branch, because a fetch brings only branches.
            tools.git(target, "checkout", "--quiet", "-B", "sv/detached");
        }
        new CloneSettings(
                        place, UserGitSettings.in(project instanceof Project.Local local ? local.top() : target, tools))
                .writeTo(target);
        // The changes are applied after the last git command in the staging folder. A session may have written them,
        // and a filter would run among them.
        if (withChanges) {
            for (var tree : workingTrees.entrySet()) {
                Changes.apply(Changes.of(tree.getKey(), Changes.names(tree.getKey(), tools), tools), tree.getValue());
            }
        }
        if (!task.isEmpty() && project instanceof Project.Local local) {
            Changes.apply(new TaskFiles(local, tools).parcel(), target);
        }
    }

    /** Fetches with the user's credentials, and so is skipped if an agent could have pushed the list of submodules. */
    private void fetchSubmodules(Address address, HostTools trusted, Path target) throws IOException {
        VaultContext context = tools.context();
        for (Vault vault : context.vaults().all()) {
            if (Clone.all(vault, context.host()).stream()
                    .anyMatch(
                            other -> !other.keyFor().isEmpty() && other.origin().equals(address.identity()))) {
                tools.reporter()
                        .notice(
                                "its submodules are left out, as an agent with its deploy key could have named any repository of yours. Clone your own checkout to get them.");
                return;
            }
        }
        if (!trusted.show(
                target, List.of("submodule", "update", "--init", "--recursive", progress ? "--progress" : "--quiet"))) {
            tools.reporter().notice("some submodules could not be cloned, and the clone goes without them");
        }
        tools.ask(target, "submodule", "--quiet", "foreach", "--recursive", "git config remote.origin.url")
                .ifPresent(urls -> tools.reporter()
                        .notice("the clone also holds these submodules: "
                                + urls.lines()
                                        .map(url -> new Address(url).clean())
                                        .collect(Collectors.joining(", "))));
    }

    /**
     * A submodule is copied from the user's own checkout, which may hold commits that are nowhere else. Returns each of the
     * user's working trees with its copy, the innermost first.
     */
    private Map<Path, Path> copyLocal(Project.Local source, Path target, Optional<String> commit) throws IOException {
        var options = new ArrayList<>(List.of("--no-hardlinks"));
        if (Files.exists(source.store().resolve("objects/info/alternates"))) {
            options.add("--dissociate");
        }
        boolean large = LargeFiles.areUsedIn(source);
        boolean partial = source.origin().isPresent()
                && tools.ask(source.top(), "config", "--type=bool", "remote.origin.promisor")
                        .equals(Optional.of("true"));
        if (large || partial || commit.isPresent()) {
            options.add("--no-checkout");
        }
        copy(tools, source.top().toString(), target, options);
        if (source.origin().isPresent()) {
            tools.git(
                    target, "config", "remote.origin.url", source.origin().get().clean());
        }
        if (partial) {
            tools.git(target, "config", "remote.origin.promisor", "true");
            tools.reporter()
                    .notice(source.top() + " is a partial clone, so old files need access to origin from inside");
        }
        if (large) {
            // Git LFS would hard-link the objects, and a write inside would then reach the user's store.
            Changes.apply(LargeFiles.parcel(source, LargeFiles.atHead(source, tools)), target);
            // This gives the clone the filter even if the account's git configuration lacks it.
            // Its first use inside would add the hooks, which would look like the agent's work.
            tools.with(Map.of("core.hooksPath", target.resolve(".git/hooks").toString()))
                    .git(target, "lfs", "install", "--local");
        }
        if (options.contains("--no-checkout")
                && tools.ask(target, "rev-parse", "--verify", "--quiet", "HEAD").isPresent()) {
            tools.with(source.origin().map(Address::secretAsSetting).orElse(Map.of()))
                    .with(Map.of("lfs.skipdownloaderrors", "true"))
                    .git(
                            target,
                            commit.map(id -> new String[] {"checkout", "--quiet", "--force", "--detach", id})
                                    .orElse(new String[] {"checkout", "--quiet", "--force"}));
        }
        var workingTrees = new LinkedHashMap<Path, Path>();
        if (!source.bare()) {
            if (Files.exists(target.resolve(".gitmodules"))) {
                workingTrees.putAll(copySubmodules(source, target));
            }
            workingTrees.put(source.top(), target);
        }
        return workingTrees;
    }

    private Map<Path, Path> copySubmodules(Project.Local source, Path target) throws IOException {
        var workingTrees = new LinkedHashMap<Path, Path>();
        for (String entry : tools.list(target, "ls-files", "--stage", "-z")) {
            if (!entry.startsWith("160000 ")) {
                continue;
            }
            String path = entry.substring(entry.indexOf('\t') + 1);
            Path checkout = tools.context().vault().resolveOutside(source.top().resolve(path));
            if (Files.exists(checkout.resolve(".git"), NOFOLLOW_LINKS)) {
                Project.Local module = Project.local(checkout, tools);
                String commit = withChanges ? tools.git(checkout, "rev-parse", "HEAD") : entry.split(" ", -1)[1];
                workingTrees.putAll(copyLocal(module, target.resolve(path), Optional.of(commit)));
                tools.tryGit(target, "--literal-pathspecs", "submodule", "init", "--", path);
            }
        }
        tools.tryGit(target, "submodule", "absorbgitdirs");
        return workingTrees;
    }

    private void copy(HostTools with, String source, Path target, List<String> options) throws IOException {
        // No template is used, because its hooks and settings are meant only for the user.
        var words = new ArrayList<>(
                List.of("clone", "--origin=origin", "--template=", progress ? "--progress" : "--quiet"));
        words.addAll(options);
        words.addAll(List.of("--", source, target.toString()));
        if (!with.with(Map.of("advice.detachedHead", "false")).show(Disk.parent(target), words)) {
            throw new Failure("git could not clone " + source + ", so nothing was changed");
        }
        Files.createDirectories(target.resolve(".git/hooks"));
        Files.createDirectories(target.resolve(".git/info"));
    }
}
