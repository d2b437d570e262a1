package sandvault.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.session.VaultContext;

/** The steps and errors of a vault's last build, for a bug report. A log that cannot be written stops no build. */
public record BuildLog(Path file) {
    private static final String FORMAT = "format 1\n";
    /** Probes that keep failing add to the log at each start. */
    private static final long MAX_BYTES = 256 << 10;

    interface Step {
        void run() throws IOException;
    }

    public static BuildLog of(VaultContext context) {
        return new BuildLog(context.host()
                .stateFolder()
                .resolve("build-logs")
                .resolve(context.vault().account().text()));
    }

    /** Replaces the log of the build before. */
    void begin(String reason) {
        try {
            Files.createDirectories(Disk.parent(file));
            Disk.replace(file, FORMAT, 0600);
        } catch (IOException e) {
            // The report then says that there is no log.
        }
        add(reason);
    }

    /** Each line is written at once, so that the log of a build that hangs names the step. */
    void add(String text) {
        try {
            if (Files.size(file) < MAX_BYTES) {
                Files.writeString(file, Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + text + "\n", APPEND);
            }
        } catch (IOException e) {
            // There is no log to add to.
        }
    }

    void keepingErrors(Step step) throws IOException {
        try {
            step.run();
        } catch (Failure | IOException e) {
            String error = (e instanceof IOException cause ? Failure.of(cause) : (Failure) e).text();
            // Root's own error is empty here, and in the log already.
            if (!error.isEmpty()) {
                add("failed: " + error);
            }
            throw e;
        }
    }

    public Optional<String> read() throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        String text = new String(Files.readAllBytes(file), UTF_8);
        if (!text.startsWith(FORMAT)) {
            throw new Failure(file + " is damaged, or was written by a newer sv.");
        }
        return Optional.of(text.substring(FORMAT.length()));
    }
}
