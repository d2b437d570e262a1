package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Text;

/** Moves the refs of the user's repository, and has its index follow. The working tree is never touched. */
record UsersRepository(Project.Local project, HostTools tools) {
    /** An editor's {@code git status} holds the lock on the index for a moment. */
    private static final int ATTEMPTS = 10;

    /** The label of the branch that keeps what was staged. */
    private static final String STAGED = "staged";

    private static final long PAUSE_MILLIS = 200;

    Git git() {
        return tools.in(project.top());
    }

    boolean isBusy() throws IOException {
        return Refs.hasUnfinishedOperation(Path.of(git().run("rev-parse", "--absolute-git-dir")))
                || (!project.bare() && !git().run("ls-files", "--unmerged").isEmpty());
    }

    /** The tree of the index, or an empty string if nothing is staged. */
    String stagedTree(Head head) throws IOException {
        return project.bare()
                        || git().succeeds("diff-index", "--cached", "--quiet", git().orEmptyTree(head.commit()), "--")
                ? ""
                : git().ask("write-tree");
    }

    /**
     * Makes the moves, and points HEAD to the goal. The index goes first, so that doing this again finishes an attempt that
     * was interrupted.
     */
    void move(Refs before, List<RefMove> moves, Head goal, String reason) throws IOException {
        String from = before.head().commit();
        boolean movesIndex = !project.bare() && !goal.commit().equals(from);
        if (movesIndex) {
            moveIndex(before, goal.commit());
        }
        HostTools.Answer answer = RefMove.attemptAll(moves, reason, git());
        if (!answer.succeeded()) {
            if (movesIndex && Refs.read(git()).head().equals(before.head())) {
                var _ = advanceIndex(goal.commit(), from);
            }
            throw new Failure(answer.complaint());
        }
        if (!goal.target().equals(before.head().target())) {
            RefMove.setHead(
                    goal.target(),
                    "checkout: moving from " + Refs.shortName(before.head().target()) + " to "
                            + Refs.shortName(goal.target()),
                    git());
        }
    }

    /** Keeps what is staged. Returns false, and changes nothing, if that is at a path where the two trees differ. */
    boolean advanceIndex(String from, String to) throws IOException {
        List<String> words = List.of("read-tree", "-m", "-i", git().orEmptyTree(from), git().orEmptyTree(to));
        for (int attempt = 1; ; attempt++) {
            HostTools.Answer answer = git().attempt("", words);
            if (!answer.complaint().contains("index.lock")) {
                return answer.succeeded();
            }
            if (attempt == ATTEMPTS) {
                throw new Failure(answer.complaint().lines().findFirst().orElseThrow());
            }
            Programs.pause(PAUSE_MILLIS);
        }
    }

    private void moveIndex(Refs before, String to) throws IOException {
        String from = before.head().commit();
        List<ChangedFile> changes =
                ChangedFile.list(project.top(), tools, git().orEmptyTree(from), git().orEmptyTree(to));
        if (!hasStagedAboveOrBelow(changes, from) && advanceIndex(from, to)) {
            return;
        }
        String branch = saveStaged(before);
        String entries = changes.stream()
                .map(file -> file.mode() + " " + file.later() + "\t"
                        + Text.requireUtf8(file.path(), "the name of a committed file") + "\0")
                .collect(Collectors.joining());
        git().run(entries, List.of("update-index", "-z", "--index-info"));
        tools.reporter()
                .notice("you had staged other versions of some of those files. They are kept on the branch "
                        + Refs.shortName(branch));
    }

    /** Where one side has a file and the other a folder, git would drop one of them and report nothing. */
    private boolean hasStagedAboveOrBelow(List<ChangedFile> changes, String head) throws IOException {
        var staged = new TreeSet<>(tools.list(
                project.top(),
                "diff-index",
                "--cached",
                "-z",
                "--name-only",
                "--diff-filter=A",
                git().orEmptyTree(head),
                "--"));
        for (ChangedFile file : staged.isEmpty() ? List.<ChangedFile>of() : changes) {
            String path = file.path();
            for (int slash = path.indexOf('/'); slash >= 0 && !file.isDeleted(); slash = path.indexOf('/', slash + 1)) {
                if (staged.contains(path.substring(0, slash))) {
                    return true;
                }
            }
            if (!file.isDeleted()
                    && Objects.toString(staged.ceiling(path + "/"), "").startsWith(path + "/")) {
                return true;
            }
        }
        return false;
    }

    /** Commits the index to a new branch, and returns its name. */
    private String saveStaged(Refs before) throws IOException {
        var words = new ArrayList<>(List.of(
                "commit-tree", "--no-gpg-sign", "-m", "What was staged before sv moved HEAD", git().run("write-tree")));
        words.addAll(
                before.head().commit().isEmpty()
                        ? List.of()
                        : List.of("-p", before.head().commit()));
        boolean hasIdentity = git().succeeds("var", "GIT_COMMITTER_IDENT");
        String commit = tools.with(hasIdentity ? Map.of() : Map.of("user.name", "sv", "user.email", "sv@localhost"))
                .in(project.top())
                .run("", words);
        var names = new BranchNames(before.tips().keySet());
        int number = 1;
        while (!names.isFree(names.waitingName(STAGED, number))) {
            number++;
        }
        String branch = names.waitingName(STAGED, number);
        git().run("update-ref", "--no-deref", branch, commit, "");
        return branch;
    }
}
