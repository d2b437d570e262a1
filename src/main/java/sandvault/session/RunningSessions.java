package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.EntryStep;
import sandvault.plan.PlanFormat;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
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

    public boolean anyIsWiderThan(Network network) throws IOException {
        return policies().stream().anyMatch(other -> other.policy().network().isWiderThan(network));
    }

    /** A session can hand a folder's descriptor to another, in which what it may not rename is no mount point. */
    public void warnOfOtherProtection(Policy policy, Reporter reporter) throws IOException {
        var own = Set.copyOf(policy.protectedPaths());
        for (String id : protecting(theirs -> !Set.copyOf(theirs).equals(own))) {
            reporter.notice("warning: session " + id + " keeps other paths read-only than this one, as it "
                    + "started before a share changed. Together the two could replace a .git. `sv kill " + id
                    + "` ends it.");
        }
    }

    /** For a session whose warnings no one may see. A running one can bring this about by closing a folder of a share. */
    void refuseToProtectLess(Policy policy) throws IOException {
        var own = Set.copyOf(policy.protectedPaths());
        List<String> others =
                protecting(theirs -> theirs.stream().anyMatch(path -> !own.contains(path) && !Files.notExists(path)));
        if (!others.isEmpty()) {
            throw new Failure("a share has changed since session " + others.getFirst()
                    + " started, and together with a new one it could "
                    + "replace a .git. Try again once it has ended, or after `sv kill " + others.getFirst() + "`.");
        }
    }

    /** Has the account signal the processes of a session, which the host user may not. */
    public void signal(RunningSession session, String name, Reporter reporter) throws IOException {
        var step = new EntryStep.SendSignal(
                name, session.holder().descendants().map(ProcessHandle::pid).toList());
        try (var directory = new SupervisedDirectory(context, SessionIds.create(), false)) {
            new Supervisor(context, new SudoTransport(context), reporter)
                    .run(
                            directory,
                            PlanFormat.text(List.of(step), List.of()),
                            new Capture(Optional.of(List.of()), _ -> {}, reporter));
        }
    }

    /** The short ids of those whose protected paths pass the test. On a Mac no protection rests on a mount. */
    private List<String> protecting(Predicate<List<Path>> test) throws IOException {
        // By the records, as a share that is skipped now may be in a running session.
        if (!context.platform().confinement().confinesByMounts()
                || new Shares(context.vault()).read().isEmpty()) {
            return List.of();
        }
        return policies().stream()
                .filter(other -> test.test(other.policy().protectedPaths()))
                .map(WithPolicy::shortId)
                .toList();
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
