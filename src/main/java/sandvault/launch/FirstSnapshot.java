package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Background;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.snapshot.LinkedRepository;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.SessionSnapshotter;
import sandvault.snapshot.SnapshotWork;
import sandvault.vault.Vault;

/** The snapshot from before a session or an agent's start, which is taken while the supervisor prepares the rest and the sandbox is set up. */
record FirstSnapshot(String session, Path project, Background<SnapshotWork.Start> work) {
    static FirstSnapshot begin(SessionSnapshotter snapshotter, String session, Path project, Policy policy) {
        Vault vault = snapshotter.context().vault();
        // Read before the sandbox can have mounted the folder.
        Optional<FileId> atStart = idOf(project);
        return new FirstSnapshot(session, project, Background.start(() -> {
            SnapshotWork.Start taken = snapshotter.before(
                    session,
                    project,
                    LinkedRepository.of(project, folder -> isWritableThroughout(folder, policy, vault)));
            if (atStart.isPresent() && !atStart.get().isAt(project)) {
                snapshotter.remove(session);
                throw new Failure("the folder was moved or replaced meanwhile.");
            }
            return taken;
        }));
    }

    /** For one that is on no record, so that no undo would find it. The snapshotter takes no further one. */
    void discard(SessionSnapshotter snapshotter) {
        snapshotter.abandon();
        work.awaitEnd();
        try {
            snapshotter.remove(session);
        } catch (Failure | IOException e) {
            // There is none, or it goes with the other old ones.
        }
    }

    /** Unlike {@link ProjectFolder#id}, this does not keep the launch waiting for the C library. */
    private static Optional<FileId> idOf(Path project) {
        try {
            return Optional.of(FileId.of(project));
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    /** An undo must change nothing that the session could not have changed. */
    private static boolean isWritableThroughout(Path folder, Policy policy, Vault vault) {
        return ProjectFolder.canHaveSnapshot(folder, vault)
                && policy.ruleFor(folder).access() == Access.WRITE
                && policy.rules().stream()
                        .noneMatch(rule -> rule.path().startsWith(folder) && rule.access() == Access.READ);
    }
}
