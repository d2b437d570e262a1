package sandvault.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import sandvault.os.Failure;
import sandvault.policy.Network;

/** A session's network as the settings and {@code sv allow} have it now. */
public final class LiveAllowList {
    private static final String UNKNOWN = "unknown";

    public interface Source {
        Network read() throws IOException;
    }

    private final List<Path> files;
    private final Source source;
    private final Network first;
    private Network network;

    /** The stamp starts unknown, so that an edit just after the start counts too. */
    private String stamp = UNKNOWN;

    private Optional<String> fault = Optional.empty();

    /** The source is read again whenever one of the files has changed. */
    public LiveAllowList(Network first, List<Path> files, Source source) {
        this.first = first;
        this.network = first;
        this.files = files;
        this.source = source;
    }

    /** For a session of sv's own, which nobody has time to change. */
    public static LiveAllowList fixed(Network network) {
        return new LiveAllowList(network, List.of(), () -> network);
    }

    boolean isFixed() {
        return files.isEmpty();
    }

    /** The network that the session started with. */
    Network first() {
        return first;
    }

    /** Does not go by the files' times, which may be too coarse for two changes in a row. */
    synchronized Network reread() {
        stamp = UNKNOWN;
        return current();
    }

    synchronized Network current() {
        String now = stamp();
        if (first.isRestricted() && !now.equals(stamp)) {
            stamp = now;
            try {
                Network read = source.read();
                // A session cannot leave its network namespace, so a change to the open mode keeps the first mode with
                // the remaining entries.
                network = read.isRestricted() ? read : read.with(first.mode(), first.source());
                fault = Optional.empty();
            } catch (IOException | Failure e) {
                fault = Optional.of(String.valueOf(e.getMessage()));
            }
        }
        return network;
    }

    /** What is wrong with the settings, if the list in force is an older one. */
    synchronized Optional<String> fault() {
        return fault;
    }

    private String stamp() {
        var stamps = new StringBuilder();
        for (Path file : files) {
            stamps.append(stampOf(file)).append('\n');
        }
        return stamps.toString();
    }

    private static String stampOf(Path file) {
        try {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.size() + " "
                    + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException absent) {
            return "none";
        }
    }
}
