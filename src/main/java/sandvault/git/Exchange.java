package sandvault.git;

import java.io.IOException;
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
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.session.Journal;
import sandvault.session.PrivateRepository;
import sandvault.session.RunningSessions;
import sandvault.session.SessionRecord;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;

/**
 * One exchange with a project's private git directories: it hands the sessions' commits to the user, and then has those
 * directories follow the user's refs. Stamps tell when there is nothing to do, which starts no session. The caller holds the
 * project's lock.
 */
final class Exchange {
    /** The file among a private directory's settings that changes with each undo. */
    static final String UNDO_MARK = "undo";

    enum Occasion {
        LAUNCH,
        END,
        PULL
    }

    /** Submodules come first, so that their commits are there before a commit that names them. */
    private final List<PrivateRepository> repositories;

    /** The session that has ended, if that is the occasion. */
    private final Optional<String> ended;

    private final Policy policy;
    private final HostTools tools;
    private final VaultContext context;
    private final Reporter reporter;
    private final PrivateGitSessions sessions;

    /** Whether no other session has the project. */
    private final boolean alone;

    private final boolean sessionsGoOn;
    private final List<Delivered> delivered = new ArrayList<>();
    private boolean complete = true;

    /** The id is that of the session which starts or has ended, if any. */
    Exchange(List<PrivateRepository> repositories, Occasion occasion, String id, Policy policy, HostTools tools)
            throws IOException {
        this.repositories = repositories.reversed();
        this.ended = occasion == Occasion.END ? Optional.of(id) : Optional.empty();
        this.policy = policy;
        this.tools = tools;
        context = tools.context();
        reporter = tools.reporter();
        sessions = new PrivateGitSessions(context, reporter);
        alone = !new RunningSessions(context)
                .anyOtherHas(repositories.getFirst().project(), id);
        sessionsGoOn = occasion == Occasion.LAUNCH || !alone;
    }

    PrivateGit.Result run() throws IOException {
        var changed = new ArrayList<PrivateRepository>();
        for (PrivateRepository repository : repositories) {
            if (SyncStamps.mayHoldNews(repository.privateOnHost())) {
                changed.add(repository);
            }
        }
        Map<PrivateRepository, Offer> offers = sessions.offers(changed);
        var failed = new HashSet<>(changed);
        failed.removeAll(offers.keySet());
        complete = failed.isEmpty();

        var requests = new LinkedHashMap<PrivateRepository, Follower.Request>();
        for (PrivateRepository repository : repositories) {
            if (offers.containsKey(repository) || (sessionsGoOn && !failed.contains(repository))) {
                exchangeWith(repository, Optional.ofNullable(offers.get(repository)))
                        .ifPresent(request -> requests.put(repository, request));
            }
        }
        failed.addAll(requests.keySet());
        failed.removeAll(sessions.follow(requests));

        for (PrivateRepository repository : sessionsGoOn ? List.<PrivateRepository>of() : repositories) {
            afterLastSession(repository);
        }
        return new PrivateGit.Result(
                delivered, failed.stream().map(PrivateRepository::place).collect(Collectors.toSet()), complete);
    }

    /** Delivers the offer, and returns what the private directory has to be told, if anything. */
    private Optional<Follower.Request> exchangeWith(PrivateRepository repository, Optional<Offer> offer)
            throws IOException {
        String stamp = look(repository);
        boolean userHasChanged =
                !stamp.equals(SyncStamps.read(repository.privateOnHost()).user());
        Offer handled = Offer.NONE;
        if (offer.isPresent() && !offer.get().isEmpty()) {
            handled = deliver(repository, offer.get());
            complete &= handled.equals(offer.get()) && !handled.isFull();
            stamp = look(repository);
        }
        return userHasChanged || offer.isPresent()
                ? Optional.of(request(repository, userHasChanged, stamp, handled))
                : Optional.empty();
    }

    /** Returns the part of the offer that the user now has. */
    private Offer deliver(PrivateRepository repository, Offer offer) {
        String pull = "`" + context.vault().command("pull") + "`";
        try {
            MoveLog log = MoveLog.of(ended.isPresent() ? ended.get() : lastSession(), context.host());
            Delivery.Outcome outcome = new Delivery(repository, policy, sessions, tools).run(offer, log);
            delivered.add(outcome.delivered());
            if (offer.isFull()) {
                delivered.add(Delivered.noting(
                        repository.top(),
                        "one fetch brings " + Offer.MAX_TIPS + " branches, and there may be more. " + pull
                                + " brings the next."));
            }
            return outcome.handled();
        } catch (Failure | IOException e) {
            reporter.notice("warning: the commits for " + repository.top() + " stay in the sandbox, until " + pull
                    + " or the next session brings them: " + Failure.textOf(e));
            return Offer.NONE;
        }
    }

    private void afterLastSession(PrivateRepository repository) throws IOException {
        if (Refs.hasUnfinishedOperation(repository.privateOnHost())
                && !Refs.hasUnfinishedOperation(repository.gitFolder())) {
            delivered.add(Delivered.noting(
                    repository.top(),
                    "a session has left a merge or rebase unfinished, so files may hold conflict markers. "
                            + "The next session can finish it, and `sv undo` takes it back."));
        }
        new BorrowedCommits(repository, tools.in(repository.top())).releaseIfSettled(context.trust());
    }

    /** Returns a stamp of all that a private directory follows. For a session that is to come, it also keeps the commits. */
    private String look(PrivateRepository repository) throws IOException {
        Path common = repository.commonFolder();
        String stamp = repository.top() + "\0" + hiddenIn(repository) + undoMark(repository)
                + PrivateSetUp.stampOf(repository.gitFolder(), common)
                + FileStamp.of(repository.gitFolder(), Refs.OPERATION_FILES)
                + FileStamp.of(repository.gitFolder().resolve("index"))
                // `git gc` changes this folder, and may have pruned what a reflog or a stash of the sessions leads to.
                + FileStamp.of(common.resolve("objects/pack"));
        if (!repository.isTrusted(context.trust())) {
            return Digests.shortOf(stamp
                    + FileStamp.of(common, List.of("refs", "packed-refs", "reftable"))
                    + FileStamp.of(repository.gitFolder(), List.of(Head.NAME)));
        }
        Git git = tools.in(repository.top());
        Refs users = Refs.read(git);
        if (sessionsGoOn) {
            new BorrowedCommits(repository, git).keep(users);
        }
        return Digests.shortOf(stamp
                + users.tips()
                + users.symbolic()
                + users.head().text()
                + UserGitSettings.stampOf(repository.top(), context.host())
                + FileStamp.of(UserGitSettings.dotfile(context.vault())));
    }

    private Follower.Request request(PrivateRepository repository, boolean userHasChanged, String stamp, Offer handled)
            throws IOException {
        if (userHasChanged && repository.isTrusted(context.trust())) {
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
    private String lastSession() throws IOException {
        var journal = new Journal(context.host());
        Set<String> live = journal.live();
        return journal.all().stream()
                .filter(record ->
                        !record.isUndo() && record.isIn(repositories.getFirst().project()))
                .max(Comparator.comparing((SessionRecord record) -> live.contains(record.id()))
                        .thenComparing(record ->
                                record.number(SessionRecord.Field.STARTED).orElse(0L)))
                .map(SessionRecord::sessionId)
                .orElse("");
    }
}
