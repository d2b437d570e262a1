package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.session.Journal;
import sandvault.session.PrivateRepositories;
import sandvault.session.PrivateRepository;
import sandvault.session.RunningSessions;
import sandvault.session.SessionRecord;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;

/**
 * Keeps a project's private git directories and the user's repositories in step. An exchange hands the sessions' commits to
 * the user, and then has the private directories follow the user's refs. Stamps tell when there is nothing to do, which is the
 * usual case and starts no session.
 */
public final class PrivateGit {
    private static final String UNDO_MARK = "undo";
    private static final int MAX_DEPTH = 20;

    private final VaultContext context;
    private final Policy policy;
    private final Reporter reporter;
    private final PrivateGitSessions sessions;
    private final List<PrivateRepository> repositories;
    private final HostTools tools;

    /** When an exchange happens. */
    private enum Occasion {
        LAUNCH,
        END,
        PULL
    }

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
        this.sessions = new PrivateGitSessions(context, reporter);
        this.repositories = new PrivateRepositories(context)
                .under(policy).stream()
                        .filter(repository -> policy.allowances().contains(repository.place()))
                        .toList();
        // Its word on the user's global settings is not for every launch.
        this.tools = new HostTools(context, reporter, HostTools.WITHOUT_HOOKS);
    }

    /** Before that session starts. What crashed or running ones have committed is handed over first, so that its undo spares that. */
    public Result beforeSession(String id) throws IOException {
        return exchange(Occasion.LAUNCH, id);
    }

    public Result afterSession(String id) throws IOException {
        return exchange(Occasion.END, id);
    }

    /** At any time. */
    public Result pull() throws IOException {
        return exchange(Occasion.PULL, "");
    }

    /** The waiting branches whose commits the user's HEAD lacks. One of a nested repository is followed by that repository. */
    public List<String> stillWaiting() throws IOException {
        var names = new ArrayList<String>();
        for (PrivateRepository repository : repositories) {
            String place = repository.project().startsWith(repository.top()) ? "" : " in " + repository.top();
            if (isTrusted(repository)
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
                Disk.replace(place.settings().resolve(UNDO_MARK), Randomness.token(), 0644);
            }
        }
    }

    /** Deletes the folder of a project's private git directories, unless one may hold a commit that the user lacks. No session may be running. */
    public static boolean deleteIfSettled(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> found = Files.find(folder, MAX_DEPTH, (path, _) -> path.endsWith(SyncStamps.FILE))) {
                for (Path stamps : found.toList()) {
                    if (hasChanged(Disk.parent(Disk.parent(stamps)))) {
                        return false;
                    }
                }
            } catch (UncheckedIOException closedBySession) {
                return false;
            }
        }
        for (Path place : Disk.list(folder)) {
            if (hasChanged(place.resolve("git"))) {
                return false;
            }
        }
        Disk.deleteTree(folder);
        return true;
    }

    private Result exchange(Occasion occasion, String id) throws IOException {
        if (occasion == Occasion.LAUNCH) {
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
            Result result = Lock.getting(
                    project.getKey().resolve("lock"),
                    () -> reporter.step("waiting for another sv to finish with the project's commits"),
                    () -> exchange(project.getValue(), occasion, id));
            delivered.addAll(result.delivered());
            unusable.addAll(result.unusable());
            complete &= result.complete();
        }
        return new Result(delivered, unusable, complete);
    }

    private Result exchange(List<PrivateRepository> all, Occasion occasion, String id) throws IOException {
        Path project = all.getFirst().project();
        boolean alone = !new RunningSessions(context).anyOtherHas(project, id);
        var changed = new ArrayList<PrivateRepository>();
        // Submodules come first, so that their commits are there before a commit that names them.
        for (PrivateRepository repository : all.reversed()) {
            if (hasChanged(repository.privateOnHost())) {
                changed.add(repository);
            }
        }
        Map<PrivateRepository, Offer> offers = sessions.offers(changed);
        boolean goesOn = occasion == Occasion.LAUNCH || !alone;
        var delivered = new ArrayList<Delivered>();
        var requests = new LinkedHashMap<PrivateRepository, Follower.Request>();
        boolean complete = offers.size() == changed.size();
        for (PrivateRepository repository : all.reversed()) {
            Offer offer = offers.getOrDefault(repository, Offer.NONE);
            if (!goesOn && !offers.containsKey(repository)) {
                continue;
            }
            String stamp = look(repository, goesOn);
            boolean userHasChanged =
                    !stamp.equals(SyncStamps.read(repository.privateOnHost()).user());
            Optional<Delivery.Outcome> outcome = offer.isEmpty()
                    ? Optional.empty()
                    : deliver(repository, offer, occasion == Occasion.END ? id : lastSessionIn(project));
            outcome.ifPresent(done -> delivered.add(done.delivered()));
            Offer handled = outcome.map(Delivery.Outcome::handled).orElse(Offer.NONE);
            complete &= handled.equals(offer) && !offer.isFull();
            if (offer.isFull()) {
                delivered.add(Delivered.noting(
                        repository.top(),
                        "one fetch brings " + Offer.MAX_TIPS + " branches, and there may be more. `"
                                + context.vault().command("pull") + "` brings the next."));
            }
            if (userHasChanged || offers.containsKey(repository)) {
                requests.put(
                        repository,
                        request(
                                repository,
                                alone,
                                userHasChanged,
                                outcome.isPresent() ? look(repository, goesOn) : stamp,
                                handled));
            }
        }
        // One that could not be read is not asked again.
        changed.removeAll(offers.keySet());
        changed.forEach(requests::remove);
        var failed = new HashSet<>(requests.keySet());
        failed.removeAll(sessions.follow(requests));
        failed.addAll(changed);
        for (PrivateRepository repository : goesOn ? List.<PrivateRepository>of() : all) {
            if (Refs.hasUnfinishedOperation(repository.privateOnHost())
                    && !Refs.hasUnfinishedOperation(repository.gitFolder())) {
                delivered.add(
                        Delivered.noting(
                                repository.top(),
                                "a session has left a merge or rebase unfinished, so files may hold conflict markers. The next session can finish it, and `sv undo` takes it back."));
            }
            if (!hasChanged(repository.privateOnHost()) && isTrusted(repository)) {
                new BorrowedCommits(repository, tools.in(repository.top())).release();
            }
        }
        return new Result(
                delivered, failed.stream().map(PrivateRepository::place).collect(Collectors.toSet()), complete);
    }

    /** Whether a session may have committed since the last exchange. */
    private static boolean hasChanged(Path directory) throws IOException {
        return !Files.notExists(directory.resolve("objects"), NOFOLLOW_LINKS)
                && !SyncStamps.read(directory).own().equals(SyncStamps.stampOf(directory));
    }

    private Optional<Delivery.Outcome> deliver(PrivateRepository repository, Offer offer, String sessionId) {
        try {
            return Optional.of(new Delivery(repository, policy, sessions, tools)
                    .run(offer, MoveLog.of(sessionId, context.host())));
        } catch (Failure | IOException e) {
            reporter.notice("warning: the commits for " + repository.top() + " stay in the sandbox, until `"
                    + context.vault().command("pull") + "` or the next session brings them: "
                    + (e instanceof IOException cause ? Failure.of(cause).text() : e.getMessage()));
            return Optional.empty();
        }
    }

    /** Returns a stamp of all that a private directory follows. For a session that is to come, it also keeps the commits. */
    private String look(PrivateRepository repository, boolean keepsCommits) throws IOException {
        Path common = repository.commonFolder();
        String stamp = repository.top() + "\0" + hiddenIn(repository) + undoMark(repository)
                + PrivateDirectory.setUpStamp(repository.gitFolder(), common)
                + FileStamp.of(repository.gitFolder(), Refs.OPERATION_FILES)
                + FileStamp.of(repository.gitFolder().resolve("index"))
                // `git gc` changes this folder, and may have pruned what a reflog or a stash of the sessions leads to.
                + FileStamp.of(common.resolve("objects/pack"));
        if (!isTrusted(repository)) {
            return Digests.shortOf(stamp
                    + FileStamp.of(common, List.of("refs", "packed-refs", "reftable"))
                    + FileStamp.of(repository.gitFolder(), List.of(Head.NAME)));
        }
        Git git = tools.in(repository.top());
        Refs users = Refs.read(git);
        if (keepsCommits) {
            new BorrowedCommits(repository, git).keep(users);
        }
        return Digests.shortOf(stamp
                + users.tips()
                + users.symbolic()
                + users.head().text()
                + UserGitSettings.stampOf(repository.top(), context.host())
                + FileStamp.of(UserGitSettings.dotfile(context.vault())));
    }

    private Follower.Request request(
            PrivateRepository repository, boolean alone, boolean userHasChanged, String stamp, Offer handled)
            throws IOException {
        if (userHasChanged && isTrusted(repository)) {
            Disk.chmod(Files.createDirectories(repository.settings()), 0755);
            for (var file : UserGitSettings.in(repository.top(), tools)
                    .asFilesIn(repository.settings())
                    .entrySet()) {
                Disk.replace(repository.settings().resolve(file.getKey()), file.getValue(), 0644);
            }
        }
        Installation ids =
                Installation.read(context.vault()).orElseThrow(() -> new Failure("the sandbox is not installed"));
        return new Follower.Request(
                alone,
                userHasChanged,
                stamp,
                undoMark(repository),
                handled,
                hiddenIn(repository),
                ids.host(),
                ids.account());
    }

    /** The host may run git only where no session could have written the .git. */
    private boolean isTrusted(PrivateRepository repository) {
        return context.trust().check(repository.top().resolve(".git")).isPresent();
    }

    private List<String> hiddenIn(PrivateRepository repository) {
        var hidden = new ArrayList<String>();
        for (Rule rule : policy.rules()) {
            if ((rule.source() == Source.SECRET || rule.source() == Source.OUT_OF_SCOPE)
                    && rule.path().startsWith(repository.top())) {
                hidden.add(repository.top().relativize(rule.path()).toString());
            }
        }
        return hidden;
    }

    private static String undoMark(PrivateRepository repository) throws IOException {
        Path mark = repository.place().settings().resolve(UNDO_MARK);
        return Files.exists(mark) ? Files.readString(mark) : "";
    }

    /** Commits that are handed over at any other time count as those of the session that started last, a running one if there is any. */
    private String lastSessionIn(Path project) throws IOException {
        var journal = new Journal(context.host());
        Set<String> live = journal.live();
        return journal.all().stream()
                .filter(record -> !record.isUndo() && record.isIn(project))
                .max(Comparator.comparing((SessionRecord record) -> live.contains(record.id()))
                        .thenComparing(record ->
                                record.number(SessionRecord.Field.STARTED).orElse(0L)))
                .map(SessionRecord::sessionId)
                .orElse("");
    }
}
