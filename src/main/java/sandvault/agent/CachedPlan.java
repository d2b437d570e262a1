package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.LauncherStep;
import sandvault.plan.PlanFormat;
import sandvault.vault.Vault;

/**
 * A launcher's plan that is kept in the account's home, so that the next start needs no JVM. Only sessions read and write it.
 *
 * @param name as {@code guest/launch} looks for it
 */
public record CachedPlan(Vault vault, String name) {
    /** A file's clock is coarser than ours. */
    private static final Duration CLOCK_MARGIN = Duration.ofMillis(100);

    /** The plan is dated before the planning began, so that it does not hold if a file was changed meanwhile. */
    public void write(List<LauncherStep> steps, Instant began, Reporter reporter) {
        try {
            Path file = Files.createDirectories(vault.ownState().resolve("launch-plans"))
                    .resolve(name);
            Disk.replace(
                    file,
                    PlanFormat.text(steps).getBytes(UTF_8),
                    0600,
                    draft -> Files.setLastModifiedTime(draft, FileTime.from(began.minus(CLOCK_MARGIN))));
        } catch (IOException e) {
            reporter.step("cannot keep the launcher's plan for the next start: "
                    + Failure.of(e).text());
        }
    }
}
