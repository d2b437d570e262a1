package sandvault.vault;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Image;

/**
 * What a session directory says of its session. It is written first, and never changes.
 *
 * @param supervisor the process id, which a plain SSH login lacks
 * @param build names the installed copy of the product that the session uses
 */
public record SessionDescription(
        String id, Optional<Long> supervisor, boolean overSsh, String build, List<Path> shares) {
    private static final String FORMAT = "format 1\n";

    /** Describes a session that gets the vault's present shares. */
    public static SessionDescription of(
            String id, Optional<Long> supervisor, boolean overSsh, Vault vault, Image copy) {
        var shares = new ArrayList<Path>();
        for (Share share : vault.shares()) {
            shares.add(share.owner().orElse(share.path()));
        }
        return new SessionDescription(
                id, supervisor, overSsh, String.valueOf(copy.root().getFileName()), shares);
    }

    /** Formats the description with one line for each value. The entry script reads the id from the second line. */
    public String text() {
        var text = new StringBuilder(FORMAT + "id " + id + "\n");
        supervisor.ifPresent(pid -> text.append("supervisor " + pid + "\n"));
        text.append("transport " + (overSsh ? "ssh" : "sudo") + "\nbuild " + build + "\n");
        for (Path share : shares) {
            text.append("share " + share.toString().replace("%", "%25").replace("\n", "%0A") + "\n");
        }
        return text + "end\n";
    }

    /** Empty for another format, and for a text that is cut short. */
    static Optional<SessionDescription> parse(String text) {
        List<String> ids = values(text, "id");
        List<String> builds = values(text, "build");
        if (!text.startsWith(FORMAT)
                || !text.endsWith("\nend\n")
                || text.contains("\0")
                || ids.isEmpty()
                || builds.isEmpty()
                || !ids.getFirst().matches("[0-9a-f-]{36}")) {
            return Optional.empty();
        }
        return Optional.of(new SessionDescription(
                ids.getFirst(),
                values(text, "supervisor").stream()
                        .filter(pid -> pid.matches("\\d{1,10}"))
                        .findFirst()
                        .map(Long::valueOf),
                values(text, "transport").contains("ssh"),
                builds.getFirst(),
                values(text, "share").stream()
                        .map(path -> Path.of(path.replace("%0A", "\n").replace("%25", "%")))
                        .toList()));
    }

    private static List<String> values(String text, String name) {
        return Stream.of(text.split("\n"))
                .filter(line -> line.startsWith(name + " "))
                .map(line -> line.substring(name.length() + 1))
                .toList();
    }
}
