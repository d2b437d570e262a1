package sandvault.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import sandvault.os.Failure;
import sandvault.policy.Network;

/** A session's network as the settings have it now. */
public final class LiveAllowList {
    public interface Source {
        Network read() throws IOException;
    }

    private final Path file;
    private final Source source;
    private final Network first;
    private Network network;

    /** The stamp starts unknown, so that an edit just after the start counts too. */
    private String stamp = "";

    private Optional<String> fault = Optional.empty();

    LiveAllowList(Network first, Path file, Source source) {
        this.first = first;
        this.network = first;
        this.file = file;
        this.source = source;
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
        try {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.size() + " "
                    + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException absent) {
            return "none";
        }
    }
}
