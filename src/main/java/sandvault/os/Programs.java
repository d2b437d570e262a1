package sandvault.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Runs the system's own programs. The caller's PATH, environment variables, working folder and stdin play no part. */
public final class Programs {
    public static final List<String> SYSTEM_FOLDERS =
            List.of("/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/local/sbin", "/usr/local/bin");

    /** While one thread holds this monitor, no other can open pipes through {@link #start}. */
    public static final Object STARTING = new Object();

    /** How a program ended, with its stdout and stderr together. */
    public record Result(int status, String output) {
        public boolean succeeded() {
            return status == 0;
        }
    }

    private Programs() {}

    /** The JDK looks for a logger when it first starts a program, which opens our jar. This does that on another processor. */
    public static void warmUp() {
        Thread.ofPlatform().daemon().start(() -> System.getLogger(ProcessBuilder.class.getName()));
    }

    public static Optional<Path> find(String name) {
        for (String folder : SYSTEM_FOLDERS) {
            Path program = Path.of(folder).resolve(name);
            if (Files.isExecutable(program)) {
                return Optional.of(program);
            }
        }
        return Optional.empty();
    }

    public static ProcessBuilder builder(List<String> command) {
        var resolved = new ArrayList<>(command);
        String name = command.getFirst();
        resolved.set(
                0,
                find(name)
                        .orElseThrow(
                                () -> new Failure("the program " + name + " is missing. Install it and try again."))
                        .toString());
        var builder = new ProcessBuilder(resolved).directory(new File("/"));
        builder.environment().clear();
        builder.environment().put("PATH", String.join(":", SYSTEM_FOLDERS));
        return builder.redirectInput(Redirect.from(new File("/dev/null")));
    }

    /** For a program that another thread may start while the supervisor starts the session. */
    public static Process start(ProcessBuilder builder) throws IOException {
        synchronized (STARTING) {
            return builder.start();
        }
    }

    public static Result run(String... command) throws IOException {
        return run(builder(List.of(command)));
    }

    public static Result run(ProcessBuilder builder) throws IOException {
        return resultOf(builder.redirectErrorStream(true).start());
    }

    public static Result resultOf(Process process) throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(await(process), output.strip());
    }

    /** Runs a program with a time limit. The result is empty if the program exceeded it and was killed. */
    public static Optional<Result> runWithin(ProcessBuilder builder, Duration limit) throws IOException {
        Process process = builder.redirectErrorStream(true).start();
        var inTime = CompletableFuture.supplyAsync(() -> endsWithin(process, limit));
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return inTime.join() ? Optional.of(new Result(process.exitValue(), output.strip())) : Optional.empty();
    }

    /** Returns the output of a program that has to succeed. */
    public static String check(String... command) throws IOException {
        Result result = run(command);
        if (!result.succeeded()) {
            throw new Failure("`" + String.join(" ", command) + "` failed with status " + result.status() + ": "
                    + result.output());
        }
        return result.output();
    }

    public static int await(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Waits for a process. If it exceeds the limit, kills it and its descendants, and returns false. */
    public static boolean endsWithin(Process process, Duration limit) {
        try {
            if (process.waitFor(limit)) {
                return true;
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        // Killing through the ProcessHandle leaves the streams open for a thread that is reading them.
        process.toHandle().destroyForcibly();
        return false;
    }

    public static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    public static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Returns whether the thread has ended within that time. */
    public static boolean join(Thread thread, Duration limit) {
        try {
            return thread.join(limit);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static Failure interrupted() {
        Thread.currentThread().interrupt();
        return new Failure("interrupted");
    }
}
