package sandvault.agentsview;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/** OpenCode's transcripts, which share one SQLite file with its logins. This runs inside a session. */
record Database(Path file) {
    static final String NAME = "opencode/opencode.db";

    /** Returns a copy without the logins, unless the host already has a copy with this modification time. */
    Optional<Parcel.Entry> entry(Set<String> known, VaultContext context, Reporter reporter) throws IOException {
        // Recent rows may be only in the write-ahead log.
        long changed = Math.max(
                file.toFile().lastModified(),
                new File(file + "-wal").length() > 0 ? new File(file + "-wal").lastModified() : 0);
        if (known.stream().anyMatch(name -> name.startsWith(changed + "/") && name.endsWith("/" + NAME))) {
            return Optional.empty();
        }
        Path copy = Path.of(context.host().variable("TMPDIR"), "opencode.db");
        var builder = Programs.builder(
                List.of(context.copy().guest("copy-database").toString(), file.toString(), copy.toString()));
        Programs.Result result = Programs.run(builder);
        if (!result.succeeded()) {
            reporter.notice(
                    "OpenCode's transcripts are left out. Taking its logins out of them needs sqlite3 or python3, and failed: "
                            + result.output().lines().reduce("", (_, last) -> last));
            return Optional.empty();
        }
        return Optional.of(Parcel.Entry.of(changed + "/0/" + NAME, copy));
    }
}
