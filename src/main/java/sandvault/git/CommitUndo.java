package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** Takes back the commits that a session brought into a project's repositories. A commit of the user's never leaves its branch. */
public final class CommitUndo {
    private final Path project;
    private final HostTools tools;
    private final List<InRepository> plans = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param staged the tree that the user had staged on that HEAD, or empty */
    private record InRepository(UsersRepository user, Refs before, List<RefMove> moves, Head head, String staged) {}

    /** What goes back, in words and for programs. An id is empty where the branch does not exist. */
    public record Step(Path repository, String ref, String from, String to) {
        public String text(Path project) {
            String change = ref.equals(Head.NAME)
                    ? "goes back to " + (to.matches(Refs.OBJECT_ID) ? Refs.shortId(to) : Refs.shortName(to))
                    : to.isEmpty()
                            ? "is deleted. It is at " + Refs.shortId(from)
                            : from.isEmpty()
                                    ? "comes back, at " + Refs.shortId(to)
                                    : "goes from " + Refs.shortId(from) + " back to " + Refs.shortId(to);
            return Text.oneLine(
                    Refs.shortName(ref) + (project.startsWith(repository) ? "" : " in " + repository) + " " + change);
        }
    }

    /** Plans the undo, and changes nothing. */
    public CommitUndo(Optional<String> sessionId, Path project, VaultContext context, Reporter reporter)
            throws IOException {
        this.project = project;
        this.tools = new HostTools(context, reporter, HostTools.USUAL_SETTINGS);
        var byRepository = new LinkedHashMap<Path, List<RefMove>>();
        for (MoveLog.Entry entry : sessionId.isEmpty()
                ? List.<MoveLog.Entry>of()
                : MoveLog.of(sessionId.get(), context.host()).read()) {
            if (FileId.parse(entry.project()).isAt(project)) {
                byRepository
                        .computeIfAbsent(project.resolve(entry.repository()).normalize(), _ -> new ArrayList<>())
                        .add(entry.move());
            }
        }
        for (var repository : byRepository.entrySet()) {
            try {
                plan(new UsersRepository(Project.local(repository.getKey(), tools), tools), repository.getValue());
            } catch (Failure failure) {
                warnings.add("The session's commits in " + repository.getKey() + " stay: " + failure.text());
            }
        }
    }

    public List<Step> steps() {
        var steps = new ArrayList<Step>();
        for (InRepository plan : plans) {
            Path top = plan.user().project().top();
            plan.moves().forEach(move -> steps.add(new Step(top, move.ref(), move.from(), move.to())));
            if (!plan.head().target().equals(plan.before().head().target())) {
                steps.add(new Step(
                        top,
                        Head.NAME,
                        plan.before().head().target(),
                        plan.head().target()));
            }
        }
        return steps;
    }

    /** Whole sentences on what stays. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** The moves go on the record of the undo, so that it can be undone too. */
    public void carryOut(String undoId) throws IOException {
        for (InRepository plan : plans) {
            Path top = plan.user().project().top();
            MoveLog.of(undoId, tools.context().host())
                    .add(project, top, plan.moves(), plan.before().head(), plan.head(), "");
            try {
                plan.user().move(plan.before(), plan.moves(), plan.head(), "sv: undo");
            } catch (Failure failure) {
                throw new Failure(
                        "cannot take back the commits in " + top + ", so no file was changed: " + failure.text());
            }
            if (!plan.staged().isEmpty()) {
                // It fails only if the user has staged those files again since.
                var _ = plan.user().advanceIndex(plan.head().commit(), plan.staged());
            }
        }
    }

    private void plan(UsersRepository user, List<RefMove> logged) throws IOException {
        Refs now = Refs.read(user.git());
        String place = project.startsWith(user.project().top())
                ? ""
                : " in " + user.project().top();
        if (user.isBusy()) {
            warnings.add("The session's commits" + place + " stay, as you have an unfinished merge or rebase.");
            return;
        }
        String target = rewound(Head.NAME, now.head().target(), logged);
        boolean headWasMoved = !target.equals(now.head().target());
        var moves = new ArrayList<RefMove>();
        for (String ref : logged.stream()
                .map(RefMove::ref)
                .filter(ref -> ref.startsWith(Refs.BRANCHES))
                .distinct()
                .toList()) {
            var move = new RefMove(ref, now.tip(ref), rewound(ref, now.tip(ref), logged));
            String first = logged.stream()
                    .filter(one -> one.ref().equals(ref))
                    .findFirst()
                    .orElseThrow()
                    .from();
            if (!move.to().isEmpty()
                    && user.git().commitsAmong(List.of(move.to())).isEmpty()) {
                warnings.add(Refs.shortName(ref) + place + " cannot go back to " + Refs.shortId(move.to())
                        + ", as git has pruned that commit.");
                continue;
            }
            boolean canMove = !now.inOtherWorktrees().contains(ref);
            if (canMove && !move.to().equals(move.from())) {
                moves.add(move);
            }
            if (!(canMove ? move.to() : move.from()).equals(first)
                    && !move.from().isEmpty()) {
                warnings.add(
                        Refs.shortName(ref) + place
                                + " keeps commits of the session, as you have moved it since, or another worktree has it checked out.");
                // Going back to another branch would hide what the user has done on this one.
                target = headWasMoved && ref.equals(now.head().branch()) ? ref : target;
            }
        }
        Head head = headAt(target, now, moves);
        if (head.commit().isEmpty() && !wasUnborn(head, logged)) {
            // The branch that HEAD was on is gone, or the user has checked out one that the session made.
            moves.removeIf(
                    move -> move.ref().equals(now.head().branch()) && move.to().isEmpty());
            head = headAt(now.head().target(), now, moves);
        }
        String commit = head.commit();
        String staged = logged.stream()
                .filter(move -> move.ref().equals(MoveLog.INDEX) && move.to().equals(commit))
                .map(RefMove::from)
                .findFirst()
                .orElse("");
        plans.add(new InRepository(user, now, moves, head, head.equals(now.head()) ? "" : staged));
    }

    /** Goes back along the logged moves of a ref for as long as each ends where the ref is. */
    private static String rewound(String ref, String now, List<RefMove> logged) {
        String value = now;
        for (RefMove move : logged.reversed()) {
            value = move.ref().equals(ref) && move.to().equals(value) ? move.from() : value;
        }
        return value;
    }

    private static Head headAt(String target, Refs now, List<RefMove> moves) {
        return !target.startsWith(Refs.BRANCHES)
                ? new Head("", target)
                : new Head(
                        target,
                        moves.stream()
                                .filter(move -> move.ref().equals(target))
                                .map(RefMove::to)
                                .findFirst()
                                .orElse(now.tip(target)));
    }

    /** Whether the session made the first commit of the user's own branch. */
    private static boolean wasUnborn(Head head, List<RefMove> logged) {
        return logged.contains(new RefMove(MoveLog.UNBORN, head.branch(), ""));
    }
}
