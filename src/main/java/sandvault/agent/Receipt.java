package sandvault.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import sandvault.os.Disk;
import sandvault.os.Fields;

/**
 * The record of an install, which lies in its folder.
 *
 * @param source {@code npm:PACKAGE}, or a script's address
 * @param sha256 the script's
 * @param chosen whether the user asked for this version, so that it comes before a copy of the host's
 */
record Receipt(String version, String source, Optional<String> sha256, boolean chosen) {
    private static final String FILE = "receipt";
    private static final String FORMAT = "1";

    static Path file(Path folder) {
        return folder.resolve(FILE);
    }

    static Optional<Receipt> in(Path folder) throws IOException {
        Path file = file(folder);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        Properties values = Fields.read(file, FORMAT, "Upgrade sv, or delete that folder.");
        return Optional.of(new Receipt(
                values.getProperty("version", ""),
                values.getProperty("source", ""),
                Optional.ofNullable(values.getProperty("sha256")),
                Boolean.parseBoolean(values.getProperty("chosen"))));
    }

    void writeIn(Path folder) throws IOException {
        var values = new Properties();
        values.putAll(Map.of("format", FORMAT, "version", version, "source", source, "chosen", "" + chosen));
        sha256.ifPresent(digest -> values.put("sha256", digest));

        Disk.replace(file(folder), Fields.text(values, null), 0644);
    }
}
