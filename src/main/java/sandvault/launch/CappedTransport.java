package sandvault.launch;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sandvault.agent.AgentChannel;
import sandvault.os.Reporter;
import sandvault.plan.EntryStep;
import sandvault.plan.Launch;
import sandvault.plan.SessionPlaces;
import sandvault.platform.CappedScope;
import sandvault.policy.Caps;
import sandvault.session.Service;
import sandvault.session.SupervisedDirectory;
import sandvault.session.Transport;

/** Starts a session under its caps, and tells the agent and the user when the kernel kills a process for lack of memory. */
final class CappedTransport implements Transport, Service {
    private final Transport uncapped;
    private final CappedScope scope;
    private final Caps caps;
    private final SessionEvents events;
    private final Reporter reporter;
    private @Nullable SessionPlaces places;
    private @Nullable Closeable watch;
    private long kills;

    CappedTransport(Transport uncapped, CappedScope scope, Caps caps, SessionEvents events, Reporter reporter) {
        this.uncapped = uncapped;
        this.scope = scope;
        this.caps = caps;
        this.events = events;
        this.reporter = reporter;
    }

    @Override
    public List<String> command(SupervisedDirectory directory) throws IOException {
        return Stream.concat(scope.commandPrefix().stream(), uncapped.command(directory).stream())
                .toList();
    }

    @Override
    public List<EntryStep> firstSteps() {
        return List.of(scope.check());
    }

    /** The count goes with the scope, which ends with its last process. */
    @Override
    public void afterCommand() {
        countKills();
    }

    @Override
    public String advice(SupervisedDirectory directory) {
        return "systemd-run did not make the scope for the session's caps, or " + uncapped.advice(directory);
    }

    @Override
    public synchronized Launch start(Launch launch) throws IOException {
        places = launch.places();
        if (caps.memoryMb() > 0) {
            watch = scope.watchMemory(this::countKills);
        }
        return launch;
    }

    @Override
    public synchronized void close() throws IOException {
        if (watch != null) {
            watch.close();
        }
        if (kills > 0) {
            reporter.notice(whatHappened() + " limits.memory_mb (" + caps.memorySource() + ") sets that cap.");
        }
    }

    private synchronized void countKills() {
        long now = caps.memoryMb() > 0 ? scope.memoryKills() : 0;
        if (now <= kills || places == null) {
            return;
        }
        kills = now;
        AgentChannel.tellAgent(
                places,
                "SandVault: " + whatHappened()
                        + " Use less memory at once, as with fewer parallel jobs, or ask the user to raise the cap.");
        events.hitMemoryCap(kills, caps.memoryMb());
    }

    private String whatHappened() {
        return "the session hit its memory cap of " + caps.memoryMb() + " MB, and the kernel killed " + kills
                + " of its processes.";
    }
}
