package sandvault.git;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/**
 * How a clone's HEAD stands to the user's branch. Nothing is fetched to find that out.
 *
 * @param base the branch that the clone was made from, or the user's HEAD if that is gone
 */
record Divergence(Head base, int ahead, int behind) {
    /** A clone that is further ahead than this counts as that far ahead, and as behind by all of the user's commits. */
    private static final int MAX_COMMITS = 5000;

    static Divergence of(Clone clone, Project.Local source, HostTools tools) throws IOException {
        Git git = tools.in(source.top());
        Refs users = Refs.read(git);
        Head base = users.tip(clone.branch()).isEmpty()
                ? users.head()
                : new Head(clone.branch(), users.tip(clone.branch()));
        List<String> history = new InClone(tools.context(), clone, tools.reporter())
                .run("history", Integer.toString(MAX_COMMITS))
                .lines()
                .filter(line -> line.matches(Refs.OBJECT_ID))
                .toList();
        Set<String> known = git.commitsAmong(history);
        List<String> tip = base.commit().isEmpty() ? List.of() : List.of(base.commit());
        return new Divergence(base, history.size() - known.size() + git.count(known, tip), git.count(tip, known));
    }

    String baseName() {
        return base.isDetached() ? Head.NAME : Refs.shortName(base.branch());
    }

    void sayIfBehind(Clone clone, VaultContext context, Reporter reporter) {
        if (behind > 0) {
            reporter.notice("the clone is " + Text.count(behind, "commit") + " behind your " + baseName()
                    + ". To bring it forward, start it from your repository with `"
                    + (clone.task().isEmpty()
                            ? context.vault().command("clone . --update")
                            : "--task " + clone.task() + " --update")
                    + "`.");
        }
    }
}
