package sandvault.network;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.os.Text;
import sandvault.vault.SessionDirectory;

/**
 * Words the command with which the user lets a session in somewhere. It names the session, so that it means the same project in
 * every folder.
 *
 * @param sessionId empty for a session of sv's own, which is not on record
 */
public record AllowAdvice(Optional<String> sessionId) {
    public String command(List<String> entries) {
        String words = entries.stream().map(Text::shellWord).collect(Collectors.joining(" "));
        String option = sessionId
                .map(id -> " --session " + SessionDirectory.shortId(id))
                .orElse("");
        // The session chooses the names, and one that begins with a hyphen must not become an option.
        return entries.stream().anyMatch(entry -> entry.startsWith("-"))
                ? "sv allow" + option + " -- " + words
                : "sv allow " + words + option;
    }

    /** The entry that admits what was refused under that name. No name of the loopback opens a port of the host's. */
    public static String entryFor(String refused) {
        return OwnLoopback.Target.of(refused, 80)
                .map(target -> Dialer.loopbackPort(target.destination().port()).entry())
                .orElse(refused);
    }
}
