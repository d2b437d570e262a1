package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.git.Delivered;
import sandvault.git.PrivateGit;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.Launch;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.session.Service;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.Shares;

/** Gives a session the user's latest commits, and the user the session's. Neither failing stops the session or changes its status. */
final class CommitExchange implements Service {
    private final VaultContext context;
    private final Reporter reporter;

    /** Once the session has started with a private git directory. */
    private @Nullable Launch started;

    CommitExchange(VaultContext context, Reporter reporter) {
        this.context = context;
        this.reporter = reporter;
    }

    @Override
    public Launch start(Launch launch) {
        Collection<Allowance.PrivateGit> unusable = launch.policy().privateGit();
        try {
            PrivateGit.Result result = new PrivateGit(context, launch.policy(), reporter)
                    .beforeSession(launch.places().id());
            tell(result, "from an earlier session: ");
            unusable = result.unusable();
        } catch (Failure | IOException e) {
            reporter.notice("warning: cannot prepare a private git directory: " + Failure.textOf(e));
        }
        Policy policy = launch.policy();
        for (Allowance.PrivateGit place : unusable) {
            reporter.notice(place.repository() + " is read-only for this session, so it cannot commit there");
            policy = policy.without(place);
        }
        Launch ready = launch.with(policy);
        started = ready;
        return ready;
    }

    /** It comes after the last snapshot, so that nothing here can keep the user from its warnings. */
    void finish() {
        Launch launch = started;
        if (launch == null || launch.policy().privateGit().isEmpty()) {
            return;
        }
        try (var _ = reporter.progress("fetching the session's commits", Duration.ofSeconds(2))) {
            tell(
                    new PrivateGit(context, launch.policy(), reporter)
                            .afterSession(launch.places().id()),
                    "");
        } catch (Failure | IOException e) {
            reporter.notice(withdrawnProject()
                    .map(project -> "no more commits are fetched, as " + project + " is no longer a project")
                    .orElse("warning: cannot fetch the session's commits: " + Failure.textOf(e) + " `"
                            + context.vault().command("pull") + "` tries again."));
        }
    }

    /** {@code sv unshare} ends a project's sessions. It fetches their commits itself, and points out any that stay behind. */
    private Optional<Path> withdrawnProject() {
        try {
            List<Path> recorded =
                    new Shares(context.vault()).read().stream().map(Share::path).toList();
            return context.vault().shares().stream()
                    .filter(Share::isProject)
                    .map(Share::path)
                    .filter(project -> !recorded.contains(project))
                    .findFirst();
        } catch (Failure | IOException unreadable) {
            return Optional.empty();
        }
    }

    private void tell(PrivateGit.Result result, String prefix) {
        for (Delivered delivered : result.delivered()) {
            delivered
                    .lines(context.vault().scope().project().orElse(Path.of("/")))
                    .forEach(line -> reporter.notice(prefix + line));
        }
    }
}
