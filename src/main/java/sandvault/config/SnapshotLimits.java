package sandvault.config;

import java.util.List;

/**
 * What {@code [snapshots]} says.
 *
 * @param leaveOut the names of folders that can be built again
 * @param keep how many sessions keep their snapshots
 */
public record SnapshotLimits(List<String> leaveOut, long keep, long storeBytes, long projectFiles, long projectBytes) {
    private static final long MB = 1_000_000;

    public static final SnapshotLimits USUAL =
            new SnapshotLimits(List.of("node_modules", "target", ".venv"), 100, 20_000 * MB, 1_000_000, 10_000 * MB);

    static SnapshotLimits read(Section table) {
        table.allowing("leave_out", "keep", "max_store_mb", "max_project_files", "max_project_mb");
        return new SnapshotLimits(
                table.sets("leave_out")
                        ? table.strings(
                                "leave_out",
                                name -> name.matches("[^/*]+") && !name.equals(".git"),
                                "a folder's name, with no / or *, other than .git")
                        : USUAL.leaveOut,
                table.number("keep", 1, 1000).orElse(USUAL.keep),
                table.number("max_store_mb", 1, Integer.MAX_VALUE)
                        .map(size -> size * MB)
                        .orElse(USUAL.storeBytes),
                table.number("max_project_files", 1, 5_000_000).orElse(USUAL.projectFiles),
                table.number("max_project_mb", 1, Integer.MAX_VALUE)
                        .map(size -> size * MB)
                        .orElse(USUAL.projectBytes));
    }

    /** All vaults and projects share one store, so a low limit of one would drop the snapshots of the others. */
    static void refuseStoreLimits(Section override, String noun) {
        for (String key : List.of("keep", "max_store_mb")) {
            if (override.sets(key)) {
                throw override.error(
                        key, "cannot differ by " + noun + ", as all share one store. Move it to [snapshots]");
            }
        }
    }

    /**
     * Lifts the limits on a project's size for the snapshot before an undo, which a project that has grown out of
     * control needs most.
     */
    public SnapshotLimits forAnySize() {
        return new SnapshotLimits(leaveOut, keep, storeBytes, Long.MAX_VALUE, Long.MAX_VALUE);
    }
}
