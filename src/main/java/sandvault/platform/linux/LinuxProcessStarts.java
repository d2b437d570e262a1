package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.vault.ProcessStarts;

/** A start time is the number of clock ticks since the boot, which no change of the clock affects. */
public final class LinuxProcessStarts implements ProcessStarts {
    /** The index is counted from the state, which is the first field after the program's name. */
    private static final int START_FIELD = 19;

    @Override
    public Optional<String> startOf(long processId) {
        try {
            String status = Files.readString(Path.of("/proc/" + processId + "/stat"), ISO_8859_1);
            String[] fields =
                    status.substring(status.lastIndexOf(')') + 1).strip().split(" ", -1);
            return fields.length <= START_FIELD || fields[0].equals("Z")
                    ? Optional.empty()
                    : Optional.of(fields[START_FIELD]);
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
