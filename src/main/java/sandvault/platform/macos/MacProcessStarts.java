package sandvault.platform.macos;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.os.Programs;
import sandvault.vault.ProcessStarts;

/** A start time is what ps prints. The entry script runs ps with the same time zone and locale. */
public final class MacProcessStarts implements ProcessStarts {
    @Override
    public Optional<String> startOf(long processId) throws IOException {
        ProcessBuilder ps = Programs.builder(List.of("ps", "-o", "lstart=", "-p", Long.toString(processId)));
        ps.environment().put("TZ", "UTC0");
        Programs.Result result = Programs.run(ps);
        return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
    }
}
