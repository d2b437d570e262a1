package sandvault.platform.linux;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import sandvault.plan.EntryStep;
import sandvault.platform.CappedScope;
import sandvault.policy.Caps;

/**
 * Caps a session with a systemd scope around sudo. The supervisor stays outside, so that it outlives what the kernel kills. The
 * cgroup's files are the host user's, so the account can neither raise a cap nor leave.
 */
record SystemdScope(Systemd systemd, int version, String name, Caps caps) implements CappedScope {
    /** From this version on a scope has an OOMPolicy, and by default ends as a whole when one of its processes is killed. */
    private static final int WITH_OOM_POLICY = 253;

    private static final long LOOK_AGAIN_MILLIS = 20;

    /** Says why this machine would ignore the caps, if it would. */
    static Optional<String> obstacle(Caps caps) throws IOException {
        Systemd systemd = Systemd.ofCaller();
        Optional<String> obstacle = systemd.obstacle();
        return obstacle.isPresent() ? obstacle : missingController(systemd, caps);
    }

    static SystemdScope of(Caps caps, String shortId) throws IOException {
        Systemd systemd = Systemd.ofCaller();
        return new SystemdScope(systemd, systemd.version(), "sandvault-" + shortId, caps);
    }

    @Override
    public List<String> commandPrefix() {
        var properties = new ArrayList<String>();
        if (caps.memoryMb() > 0) {
            // Swap would let a runaway build go on, and slow the whole machine.
            properties.addAll(List.of("MemoryMax=" + caps.memoryBytes(), "MemorySwapMax=0"));
        }
        if (caps.cpuPercent() > 0) {
            properties.add("CPUQuota=" + caps.cpuPercent() + "%");
        }
        if (version >= WITH_OOM_POLICY) {
            properties.add("OOMPolicy=continue");
        }
        return systemd.inScope(name, properties);
    }

    @Override
    public EntryStep check() {
        return new EntryStep.RequireCgroup(
                systemd.cgroupOf(name),
                controllers(caps).stream()
                        .map(controller -> controller + ".max")
                        .toList());
    }

    @Override
    public long memoryKills() {
        try {
            return Files.readAllLines(systemd.cgroupOf(name).resolve("memory.events")).stream()
                    .filter(line -> line.startsWith("oom_kill "))
                    .mapToLong(line -> Long.parseLong(line.substring("oom_kill ".length())))
                    .sum();
        } catch (IOException notThere) {
            return 0;
        }
    }

    @Override
    public Closeable watchMemory(Runnable listener) throws IOException {
        WatchService changes = FileSystems.getDefault().newWatchService();
        Thread.ofPlatform().daemon().start(() -> watch(changes, listener));
        return changes;
    }

    private void watch(WatchService changes, Runnable listener) {
        Path cgroup = systemd.cgroupOf(name);
        try {
            while (!Files.isDirectory(cgroup)) {
                var _ = changes.poll(LOOK_AGAIN_MILLIS, TimeUnit.MILLISECONDS);
            }
            WatchKey key = cgroup.register(changes, StandardWatchEventKinds.ENTRY_MODIFY);
            // The kernel reports a change only for a file that it has looked up and not yet evicted.
            try (var _ = Files.newInputStream(cgroup.resolve("memory.events"))) {
                while (key.reset()) {
                    listener.run();
                    var _ = changes.take().pollEvents();
                }
            }
        } catch (IOException | ClosedWatchServiceException | InterruptedException ended) {
            // The count is read once more when the program ends.
        }
    }

    private static Optional<String> missingController(Systemd systemd, Caps caps) throws IOException {
        Path list = systemd.cgroup().resolve("cgroup.controllers");
        if (!Files.exists(list)) {
            return Optional.of("this system does not use cgroup v2");
        }
        List<String> present = List.of(Files.readString(list).strip().split(" "));
        return controllers(caps).stream()
                .filter(controller -> !present.contains(controller))
                .findFirst()
                .map(controller -> "systemd does not give you the " + controller
                        + " controller. Root can add it to Delegate= with `systemctl edit user@.service`");
    }

    private static List<String> controllers(Caps caps) {
        var names = new ArrayList<String>();
        if (caps.memoryMb() > 0) {
            names.add("memory");
        }
        if (caps.cpuPercent() > 0) {
            names.add("cpu");
        }
        return names;
    }
}
