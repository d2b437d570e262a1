package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Image;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** Takes a session's snapshots: in the supervisor while that is little work, and else in a {@link SnapshotProcess}. */
public final class SessionSnapshotter {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final VaultContext context;
    private final Reporter reporter;

    /** Old snapshots are cleaned away while the session runs. One process can lock the store only once, so all else waits for this. */
    private @Nullable Thread cleaning;

    private volatile @Nullable ProcessHandle latestProcess;
    private volatile boolean abandoned;

    public SessionSnapshotter(VaultContext context, Reporter reporter) {
        this.context = context;
        this.reporter = reporter;
    }

    public VaultContext context() {
        return context;
    }

    /** Loads the C library on another processor, which takes as long as planning a launch. */
    public static void warmUp() {
        Thread.ofPlatform().daemon().start(Handle::loadLibrary);
    }

    public synchronized SnapshotWork.Start before(String session, Path project, Optional<LinkedRepository> linked)
            throws IOException {
        try {
            SnapshotWork.Start start = take(
                    "taking a snapshot of " + Text.oneLine(project),
                    () -> work().before(session, project, linked),
                    () -> process().before(session, project, linked));
            cleaning = Thread.ofPlatform().daemon().start(() -> cleanUp(CleanUp.Extent.WHOLE));
            return start;
        } catch (Failure failure) {
            // The store may be what has filled the disk, so nothing is left for later.
            cleanUp(CleanUp.Extent.WHOLE);
            throw failure;
        }
    }

    public synchronized SnapshotWork.Outcome after(String session, Path project, List<String> readOnly)
            throws IOException {
        SnapshotWork.Outcome outcome = take(
                "looking for changes in " + Text.oneLine(project),
                () -> work().after(session, project, readOnly),
                () -> process().after(session, project, readOnly));
        if (outcome.changed() > 0) {
            cleanUp(CleanUp.Extent.QUICK);
        }
        return outcome;
    }

    /** Makes all work that takes long fail at once, now and from now on. */
    public void abandon() {
        abandoned = true;
        ProcessHandle process = latestProcess;
        if (process != null) {
            process.destroyForcibly();
        }
    }

    public synchronized void remove(String session) throws IOException {
        awaitCleaning();
        try (var store = new Store(context.host())) {
            store.remove(session);
        }
    }

    /** Reads all of the store. It works without an installation. */
    public Damage check() throws IOException {
        try (var _ = reporter.progress("checking the snapshots", PATIENCE)) {
            return new SnapshotProcess(
                            Image.running(), context.host(), context.settings().snapshots(), this::started)
                    .check();
        }
    }

    private <T> T take(String progress, Lock.Query<T> here, Lock.Query<T> apart) throws IOException {
        try (var _ = reporter.progress(progress, PATIENCE)) {
            awaitCleaning();
            try {
                return here.run();
            } catch (Budget.Exceeded tooMuch) {
                return apart.run();
            }
        } catch (IOException e) {
            throw sentence(Failure.of(e).text());
        } catch (RuntimeException e) {
            // A session decides what is in the project, and nothing there may cost the supervisor its exit status.
            throw sentence(e instanceof Failure failure ? failure.text() : e.toString());
        }
    }

    private void cleanUp(CleanUp.Extent extent) {
        try {
            try {
                work().cleanUp(extent);
            } catch (Budget.Exceeded tooMuch) {
                process().cleanUp();
            }
        } catch (IOException | Failure e) {
            // Nothing is lost, and the next session tries again.
        }
    }

    private void awaitCleaning() {
        if (cleaning != null) {
            Programs.join(cleaning);
        }
    }

    private static Failure sentence(String text) {
        return new Failure(text.endsWith(".") ? text : text + ".");
    }

    private SnapshotWork work() {
        return new SnapshotWork(context.host(), context.settings().snapshots(), Budget.OF_SUPERVISOR);
    }

    /** From the installed copy, which no upgrade removes while the session's directory is in use. */
    private SnapshotProcess process() {
        return new SnapshotProcess(
                context.copy(), context.host(), context.settings().snapshots(), this::started);
    }

    private void started(ProcessHandle process) {
        latestProcess = process;
        if (abandoned) {
            process.destroyForcibly();
        }
    }
}
