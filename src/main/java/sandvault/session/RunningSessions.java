package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.EntryStep;
import sandvault.plan.PlanFormat;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Restriction;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Share;
import sandvault.vault.Shares;

/** What the session directories of a vault say. */
public record RunningSessions(VaultContext context) {
    /** A session that is running or starting, and whose policy is final. */
    private record WithPolicy(String shortId, Policy policy) {}

    public List<RunningSession> all() throws IOException {
        var sessions = new ArrayList<RunningSession>();
        for (SessionDirectory directory : SessionDirectory.all(context.vault())) {
            Optional<SessionDescription> description = directory.description();
            Optional<ProcessHandle> holder = directory.holder(context.platform().processStarts());
            if (description.isPresent() && holder.isPresent()) {
                sessions.add(new RunningSession(description.get(), holder.get()));
            }
        }
        return sessions;
    }

    /** How many end when the share is withdrawn. */
    public int endedBy(Share share) throws IOException {
        var descriptions = new ArrayList<SessionDescription>();
        for (SessionDirectory directory : runningOrStarting()) {
            directory.description().ifPresent(descriptions::add);
        }
        return context.platform().sharing().sessionsEndedBy(share, context.vault(), descriptions);
    }

    /** Whether a session other than that one has the project. */
    public boolean anyOtherHas(Path project, String id) throws IOException {
        for (SessionDirectory directory : runningOrStarting()) {
            Optional<SessionDescription> other = directory.description();
            if (other.isPresent()
                    && !other.get().id().equals(id)
                    && other.get().shares().contains(project)) {
                return true;
            }
        }
        return false;
    }

    /** The short id of a running session whose policy passes the test. */
    public Optional<String> firstWhosePolicy(Predicate<Policy> test) throws IOException {
        return policies().stream()
                .filter(other -> test.test(other.policy()))
                .map(WithPolicy::shortId)
                .findFirst();
    }

    public boolean anyIsWiderThan(Network network) throws IOException {
        return policies().stream().anyMatch(other -> other.policy().network().isWiderThan(network));
    }

    /** A session can hand a folder's descriptor to another, in which what it may not rename is no mount point. */
    public void warnOfOtherProtection(Policy policy, Reporter reporter) throws IOException {
        for (WithPolicy other : protectedByMounts()) {
            if (canHelp(policy, other.policy()) || canHelp(other.policy(), policy)) {
                reporter.notice(
                        "warning: session " + other.shortId() + " keeps other paths read-only than this one, as it "
                                + "started before a share changed, or this kernel cannot keep projects apart. Together the two could "
                                + "replace a .git. `sv kill " + other.shortId() + "` ends it.");
            }
        }
    }

    /**
     * For a session whose warnings no one may see. A running one can bring this about by closing a folder of a share. Projects
     * do not count, as without Landlock no such session could run beside one.
     */
    void refuseToProtectLess(Policy policy) throws IOException {
        for (WithPolicy other : protectedByMounts()) {
            if (!other.policy().isOfProject() && !policy.isOfProject() && canHelp(policy, other.policy())) {
                throw new Failure("a share has changed since session " + other.shortId()
                        + " started, and together with a new one it could "
                        + "replace a .git. Try again once it has ended, or after `sv kill " + other.shortId() + "`.");
            }
        }
    }

    /** Has the account signal the processes of a session, which the host user may not. */
    public void signal(RunningSession session, String name, Reporter reporter) throws IOException {
        var step = new EntryStep.SendSignal(
                name, session.holder().descendants().map(ProcessHandle::pid).toList());
        try (var directory = new SupervisedDirectory(context, SessionIds.create(), false)) {
            new Supervisor(context, new SudoTransport(context), TimeLimit.none(), reporter, _ -> {}, _ -> {})
                    .run(
                            directory,
                            PlanFormat.text(List.of(step), List.of()),
                            new Capture(Optional.of(List.of()), _ -> {}, reporter));
        }
    }

    /** Whether one session could move aside a path that the other protects, if it were handed that one's folder. */
    private static boolean canHelp(Policy helper, Policy other) {
        // What a session with containers protects is in read-only trees, and its start has asked about the other
        // direction.
        return helper.containers().isEmpty()
                && other.containers().isEmpty()
                && !helper.refuses(Restriction.Feature.FOREIGN_FOLDERS)
                && other.protectedPaths().stream()
                        .anyMatch(path -> !helper.protectedPaths().contains(path) && !Files.notExists(path));
    }

    /** On a Mac no protection rests on a mount. */
    private List<WithPolicy> protectedByMounts() throws IOException {
        // By the records, as a share that is skipped now may be in a running session.
        return !context.platform().confinement().confinesByMounts()
                        || new Shares(context.vault()).read().isEmpty()
                ? List.of()
                : policies();
    }

    private List<WithPolicy> policies() throws IOException {
        var found = new ArrayList<WithPolicy>();
        for (SessionDirectory directory : runningOrStarting()) {
            String text = directory.read(SessionDirectory.POLICY);
            if (PolicyText.isWhole(text)) {
                found.add(new WithPolicy(String.valueOf(directory.path().getFileName()), PolicyText.parse(text)));
            }
        }
        return found;
    }

    private List<SessionDirectory> runningOrStarting() throws IOException {
        var found = new ArrayList<SessionDirectory>();
        for (SessionDirectory directory : SessionDirectory.all(context.vault())) {
            if (directory.isRunningOrStarting(context.platform().processStarts())) {
                found.add(directory);
            }
        }
        return found;
    }
}
