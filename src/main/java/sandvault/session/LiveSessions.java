package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.platform.Plan;
import sandvault.platform.RunningSession;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.vault.Share;
import sandvault.vault.Shares;

/** The sessions of a vault that are running. */
public record LiveSessions(VaultContext context) {
    /** The key of a plan that says what its session may reach. */
    static final String NETWORK = "network";

    /** How many end when the share is withdrawn. */
    public int endedBy(Share share) throws IOException {
        long count = plans().stream()
                .filter(plan -> context.platform().endsWith(plan, context.vault(), share))
                .count();
        return Math.max((int) count, context.platform().sessionsRunning(context.vault(), share));
    }

    public boolean anyIsWiderThan(Network network) throws IOException {
        for (String plan : plans()) {
            if (PolicyText.parseNetwork(Plan.first(plan, NETWORK).orElse("")).isWiderThan(network)) {
                return true;
            }
        }
        return context.platform().showsOpenSession(context.vault());
    }

    /** A session can hand a folder's descriptor to another, in which what it may not rename is no mount point. */
    public void warnOfOtherProtection(Policy policy, Reporter reporter) throws IOException {
        var own = Set.copyOf(policy.protectedPaths());
        for (RunningSession other : protecting(policy, theirs -> !theirs.equals(own))) {
            reporter.notice("warning: session " + other.shortId() + " keeps other paths read-only than this one, as it "
                    + "started before a share changed. Together the two could replace a .git. `sv kill "
                    + other.shortId() + "` ends it.");
        }
    }

    /** For a session whose warnings no one may see. A running one can bring this about by closing a folder of a share. */
    void refuseToProtectLess(Policy policy) throws IOException {
        var own = Set.copyOf(policy.protectedPaths());
        List<RunningSession> others = protecting(
                policy, theirs -> theirs.stream().anyMatch(path -> !own.contains(path) && !Files.notExists(path)));
        if (!others.isEmpty()) {
            String id = others.getFirst().shortId();
            throw new Failure(
                    "a share has changed since session " + id + " started, and together with a new one it could "
                            + "replace a .git. Try again once it has ended, or after `sv kill " + id + "`.");
        }
    }

    private List<RunningSession> protecting(Policy policy, Predicate<Set<Path>> test) throws IOException {
        // By the records, as a share that is skipped now may be in a running session.
        if (context.host().isInsideSession()
                || new Shares(context.vault()).read().isEmpty()) {
            return List.of();
        }
        // Where the shares are read-only for sv's own work, the folders above the protected paths are so too.
        Set<Path> above = policy.fixedFolders();
        return context.platform().sessionsProtecting(context.vault(), mounts -> {
            var paths = new HashSet<>(mounts);
            paths.removeAll(above);
            return test.test(paths);
        });
    }

    /** Has the account signal the processes of a session, which the host user may not. */
    public void signal(RunningSession session, String name, Reporter reporter) throws IOException {
        String ids = session.holder()
                .descendants()
                .map(process -> " " + process.pid())
                .collect(Collectors.joining());

        var plan = new Plan();
        plan.add("kill", name + ids);
        new Supervisor(context, new SudoTransport(context), reporter)
                .run(Session.newId(), plan, new Capture(Optional.of(List.of()), _ -> {}, reporter));
    }

    private List<String> plans() throws IOException {
        var plans = new ArrayList<String>();
        for (Path file : Disk.list(context.vault().plans())) {
            try {
                if (Exchange.isLivePlan(file)) {
                    plans.add(Files.readString(file));
                }
            } catch (NoSuchFileException endedMeanwhile) {
                // It no longer counts.
            }
        }
        plans.removeIf(String::isEmpty);
        return plans;
    }
}
