package sandvault.ios;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/**
 * One simulator, from its creation to its deletion. Its folder is locked meanwhile, so that a crash can be detected.
 */
final class Device implements AutoCloseable {
    private static final String PREFIX = "sandvault-";
    private static final Duration BOOT_LIMIT = Duration.ofMinutes(10);
    private static final String ACCESSIBILITY = "com.apple.Accessibility";

    sealed interface State {
        record Booting() implements State {}

        record Ready() implements State {}

        record Failed(String detail) implements State {}
    }

    private final Tool tool;
    private final Reporter reporter;
    private final FileChannel lock;
    private String id = "";
    private volatile State state = new State.Booting();

    Device(VaultContext context, String sessionId, Reporter reporter) throws IOException {
        Path folder = Files.createDirectories(
                context.host().stateFolder().resolve("simulators").resolve(PREFIX + sessionId));
        Disk.chmod(Disk.parent(folder), 0700);
        this.tool = new Tool(context, folder);
        this.reporter = reporter;
        this.lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        lock.lock();
        // This marker tells other runs that the lock has been taken, so a free lock means a crash.
        Files.createFile(folder.resolve("claimed"));
    }

    /** Starts the simulator, and returns while it is still booting. */
    void start() throws IOException {
        sweep();
        Model model = Model.newestIn(
                Json.read(checked(tool.simctl("list", "-j", "devicetypes", "runtimes"), "list its runtimes"))
                        .orElse(Map.of()));
        id = checked(
                tool.simctl("create", String.valueOf(tool.folder().getFileName()), model.deviceType(), model.runtime()),
                "make a simulator");
        checked(tool.simctl("boot", id), "boot the simulator");
        Thread.ofPlatform().daemon().start(this::awaitBoot);
    }

    Tool tool() {
        return tool;
    }

    String id() {
        return id;
    }

    State state() {
        return state;
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            // If the deletion fails the folder stays, and the next run tries again.
            if (id.isEmpty() || delete(id)) {
                Disk.deleteTree(tool.folder());
                Disk.deleteIfEmpty(Disk.parent(tool.folder()));
            }
        }
    }

    private void awaitBoot() {
        try {
            Tool.Result booted = tool.simctl(BOOT_LIMIT, List.of("bootstatus", id, "-b"));
            if (booted.succeeded()) {
                enableAccessibility();
            }
            state = booted.succeeded() ? new State.Ready() : new State.Failed(booted.complaint());
        } catch (IOException e) {
            state = new State.Failed(Failure.of(e).text());
        }
    }

    /** Turns accessibility on. An app that is launched without it shows no accessibility tree. */
    private void enableAccessibility() throws IOException {
        if (!tool.simctl("spawn", id, "defaults", "read", ACCESSIBILITY, "ApplicationAccessibilityEnabled")
                .out()
                .strip()
                .equals("1")) {
            for (String key : List.of("ApplicationAccessibilityEnabled", "AccessibilityEnabled")) {
                tool.simctl("spawn", id, "defaults", "write", ACCESSIBILITY, key, "-bool", "true");
            }
            tool.simctl("spawn", id, "launchctl", "stop", "com.apple.CoreSimulator.bridge");
        }
    }

    private void sweep() throws IOException {
        for (Path other : Disk.list(Disk.parent(tool.folder()))) {
            if (other.equals(tool.folder()) || !Files.exists(other.resolve("claimed"))) {
                continue;
            }
            try (var channel = FileChannel.open(other.resolve("lock"), WRITE)) {
                if (channel.tryLock() != null && deleteNamed(String.valueOf(other.getFileName()))) {

                    Disk.deleteTree(other);
                }
            } catch (NoSuchFileException endedMeanwhile) {
                // Its own session has cleaned up.
            }
        }
    }

    /** Deletes a simulator by name, since the crash may have come before its id was known. */
    private boolean deleteNamed(String name) throws IOException {
        if (!(Json.read(tool.simctl("list", "-j", "devices").out())
                        .orElse(Map.of())
                        .get("devices")
                instanceof Map<?, ?> byRuntime)) {
            return false;
        }
        boolean gone = true;
        for (Map<?, ?> device : byRuntime.values().stream()
                .flatMap(Model::objects)
                .filter(each -> Model.text(each, "name").equals(name))
                .toList()) {
            reporter.notice("deleting the simulator " + name + ", which an earlier session left");
            gone &= delete(Model.text(device, "udid"));
        }
        return gone;
    }

    private boolean delete(String device) throws IOException {
        tool.simctl("shutdown", device);
        Tool.Result deleted = tool.simctl("delete", device);
        if (!deleted.succeeded()) {
            reporter.notice("cannot delete the simulator " + device + ": " + deleted.complaint());
        }
        return deleted.succeeded();
    }

    private static String checked(Tool.Result result, String what) {
        if (!result.succeeded()) {
            throw new Failure("simctl could not " + what + ": " + result.complaint());
        }
        return result.out().strip();
    }
}
