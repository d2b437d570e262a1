package sandvault.plan;

import java.nio.file.Path;

/**
 * The id of one session, and the two folders that are named after it.
 *
 * @param directory the session directory, on the host
 * @param temporaryFolder the session's TMPDIR
 */
public record SessionPlaces(String id, Path directory, Path temporaryFolder) {
    /** Where the session has its copy of the settings. */
    public Path settingsFile() {
        return temporaryFolder.resolve(".sv-settings.toml");
    }
}
