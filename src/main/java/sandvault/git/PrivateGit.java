package sandvault.git;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Lock;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.session.PrivateRepositories;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;

/**
 * Keeps the private git directories of a session's projects and the user's repositories in step.
 */
public final class PrivateGit {

    private static final int MAX_DEPTH = 20;

    private final VaultContext context;
    private final Policy policy;
    private final Reporter reporter;

    private final List<PrivateRepository> repositories;
    private final HostTools tools;

    /**
     * What came of an exchange.
     *
     * @param unusable the directories that could not be brought up to date
     * @param complete false if commits are known to be left in the sandbox
     */
    public record Result(List<Delivered> delivered, Set<Allowance.PrivateGit> unusable, boolean complete) {
        public static final Result NOTHING = new Result(List.of(), Set.of(), true);
    }

    /** The policy is that of the project's sessions. */
    public PrivateGit(VaultContext context, Policy policy, Reporter reporter) throws IOException {
        this.context = context;
        this.policy = policy;
        this.reporter = reporter;

        this.repositories = new PrivateRepositories(context)
                .under(policy).stream()
                        .filter(repository -> policy.allowances().contains(repository.place()))
                        .toList();
        // The other constructor warns of untrusted global settings, which is too much for every launch.
        this.tools = new HostTools(context, reporter, HostTools.USUAL_SETTINGS);
    }

    /** Before that session starts. What crashed or running ones have committed is handed over first, so that its undo spares that. */
    public Result beforeSession(String id) throws IOException {
        return exchange(Exchange.Occasion.LAUNCH, id);
    }

    public Result afterSession(String id) throws IOException {
        return exchange(Exchange.Occasion.END, id);
    }

    /** At any time. */
    public Result pull() throws IOException {
        return exchange(Exchange.Occasion.PULL, "");
    }

    /** The waiting branches whose commits the user's HEAD lacks. One of a nested repository is followed by that repository. */
    public List<String> stillWaiting() throws IOException {
        var names = new ArrayList<String>();
        for (PrivateRepository repository : repositories) {
            String place = repository.project().startsWith(repository.top()) ? "" : " in " + repository.top();
            if (repository.isTrusted(context.trust())
                    && (place.isEmpty() || repository.gitFolder().equals(repository.commonFolder()))) {
                tools.in(repository.top())
                        .ask("for-each-ref", "--no-merged", Head.NAME, "--format=%(refname:lstrip=2)", Refs.WAITING)
                        .lines()
                        .forEach(name -> names.add(name + place));
            }
        }
        return names;
    }

    /** Has the next launch drop what sessions have staged, and any merge or rebase that they left unfinished. */
    public void markUndone() throws IOException {
        for (Allowance.PrivateGit place : policy.privateGit()) {
            if (Files.isDirectory(place.settings())) {
                Disk.replace(place.settings().resolve(Exchange.UNDO_MARK), Randomness.token(), 0644);
            }
        }
    }

    /** Lets the user's {@code git gc} prune what sessions built on, wherever all their commits have arrived. No session may be running. */
    public void releaseBorrowedCommits() throws IOException {
        for (PrivateRepository repository : repositories) {
            new BorrowedCommits(repository, tools.in(repository.top())).releaseIfSettled(context.trust());
        }
    }

    /** Runs the work while no other sv exchanges commits with the private git directories in that folder of a project. */
    public static <T> T locking(Path folder, Reporter reporter, Lock.Query<T> work) throws IOException {
        return Lock.getting(
                folder.resolve("lock"),
                () -> reporter.step("waiting for another sv to finish with the project's commits"),
                work);
    }

    /** Deletes the folder of a project's private git directories, unless one may hold a commit that the user lacks. No session may be running. */
    public static boolean deleteIfSettled(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return true;
        }
        // This also finds a submodule that a session has added, of which the user has nothing.
        try (Stream<Path> stores = Files.find(
                folder, MAX_DEPTH, (path, _) -> path.endsWith("objects") && Files.exists(path.resolve("pack")))) {
            for (Path store : stores.toList()) {
                if (SyncStamps.mayHoldNews(Disk.parent(store))) {
                    return false;
                }
            }
        } catch (UncheckedIOException closedBySession) {
            return false;
        }
        // It is moved first, as the launcher of a session that has just ended could make the lock file anew in it.
        Path discarded = folder.resolveSibling(folder.getFileName() + ".discarded");
        Disk.deleteTree(discarded);
        Disk.deleteTree(Files.move(folder, discarded));
        return true;
    }

    private Result exchange(Exchange.Occasion occasion, String id) throws IOException {
        if (occasion == Exchange.Occasion.LAUNCH) {
            new PrivateRepositories(context).makeFolders(policy);
        }
        var byProject = new LinkedHashMap<Path, List<PrivateRepository>>();
        repositories.forEach(repository -> byProject
                .computeIfAbsent(Disk.parent(repository.place().folder()), _ -> new ArrayList<>())
                .add(repository));
        // No session has run in such a project yet, or it has been withdrawn meanwhile.
        byProject.keySet().removeIf(Files::notExists);
        var delivered = new ArrayList<Delivered>();
        var unusable = new HashSet<Allowance.PrivateGit>();
        boolean complete = true;
        for (var project : byProject.entrySet()) {
            // Whoever held the lock may have withdrawn the project.
            Result result = locking(
                    project.getKey(),
                    reporter,
                    () -> Files.notExists(project.getKey())
                            ? Result.NOTHING
                            : new Exchange(project.getValue(), occasion, id, policy, tools).run());
            delivered.addAll(result.delivered());
            unusable.addAll(result.unusable());
            complete &= result.complete();
        }
        return new Result(delivered, unusable, complete);
    }
}
