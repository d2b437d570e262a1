package sandvault.session;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Signals;
import sandvault.plan.Launch;
import sandvault.platform.StandardStreams;
import sandvault.policy.PolicyText;
import sandvault.repository.Protection;
import sandvault.vault.SessionDirectory;

/**
 * Carries out a launch: starts its services, has the session supervised, and closes the services in reverse order.
 *
 * @param atEnd runs as soon as the program has ended
 * @param onSignal is told of each signal that is passed on to the program
 */
public record SessionRunner(
        VaultContext context,
        SupervisedDirectory directory,
        Transport transport,
        TimeLimit timeLimit,
        StandardStreams streams,
        Reporter reporter,
        AtEnd atEnd,
        Signals.Handler onSignal) {
    public interface AtEnd {
        void accept(Ending ending) throws IOException;
    }

    public Ending run(Launch launch, List<Service> services) throws IOException {
        if (services.isEmpty()) {
            return watchingShares(launch);
        }
        try (Service first = services.getFirst()) {
            return run(first.start(launch), services.subList(1, services.size()));
        }
    }

    /** Warns afterwards if what the host's git runs has changed. */
    private Ending watchingShares(Launch launch) throws IOException {
        if (!launch.policy().hasWritableShare()) {
            return supervise(launch);
        }
        Fingerprints before = Fingerprints.of(launch.policy());
        try {
            return supervise(launch);
        } finally {
            before.warnOfChanges(reporter);
            warnOfNewUses(before);
        }
    }

    private Ending supervise(Launch launch) throws IOException {
        new PrivateRepositories(context).makeFolders(launch.policy());
        directory.write(SessionDirectory.POLICY, PolicyText.of(launch.policy()), 0644);
        var first = new ArrayList<>(transport.firstSteps());
        first.addAll(timeLimit.entrySteps());
        String plan = SessionPlan.text(context, launch, directory.isOverSsh(), first);
        HiddenFiles hidden = HiddenFiles.of(launch.policy());
        Ending ending =
                new Supervisor(context, transport, timeLimit, reporter, atEnd, onSignal).run(directory, plan, streams);
        if (context.platform().confinement().confinesByMounts()) {
            hidden.warnOfReplaced(reporter);
        }
        return ending;
    }

    private void warnOfNewUses(Fingerprints before) {
        try {
            before.warnOfNewUses(Protection.of(context.vault().shares(), context.host()), reporter);
        } catch (Failure | IOException e) {
            // The session's own status stands.
            reporter.notice("warning: cannot tell what your git now uses in the shares: " + e.getMessage());
        }
    }
}
