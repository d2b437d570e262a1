package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import sandvault.os.FileId;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.policy.Source;

/** What lay at a session's hidden paths when it started. Where a mount hides a file, that falls off when the host replaces it. */
record HiddenFiles(Map<Path, FileId> atStart) {
    private static final int MAX_NAMED = 10;

    static HiddenFiles of(Policy policy) {
        var ids = new LinkedHashMap<Path, FileId>();
        for (Path path : policy.pathsFrom(Source.SECRET)) {
            try {
                ids.put(path, FileId.of(path));
            } catch (IOException goneMeanwhile) {
                ids.put(path, FileId.NONE);
            }
        }
        return new HiddenFiles(ids);
    }

    void warnOfReplaced(Reporter reporter) {
        var replaced = new ArrayList<String>();
        for (var file : atStart.entrySet()) {
            if (!file.getValue().isAt(file.getKey())) {
                replaced.add(Text.oneLine(file.getKey()));
            }
        }
        if (!replaced.isEmpty()) {
            reporter.notice(
                    "warning: replaced or removed on the host during the session: " + Text.some(replaced, MAX_NAMED)
                            + ". A new file is hidden again only after a moment, in which it may have been seen or changed.");
        }
    }
}
