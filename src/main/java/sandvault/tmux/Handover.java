package sandvault.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Failure;

/**
 * All that the supervisor in the pane needs to start the session that the user asked for. It travels on a Unix socket, so that
 * no argument or environment variable reaches tmux or the disk.
 *
 * @param scope the project and the clone that the user's command found, for the supervisor to check against its own
 * @param words a command line of sv's
 */
public record Handover(
        String sessionId,
        String scope,
        int verbosity,
        Path workingFolder,
        Map<String, String> variables,
        List<String> words) {
    private static final int FIXED_FIELDS = 5;

    /** No field can hold a NUL. */
    byte[] bytes() {
        var fields = new ArrayList<>(List.of(
                sessionId,
                scope,
                Integer.toString(verbosity),
                workingFolder.toString(),
                Integer.toString(variables.size())));
        variables.forEach((name, value) -> fields.addAll(List.of(name, value)));
        fields.addAll(words);
        // The count comes first, so that a command line which is cut short is never run.
        return (fields.size() + "\0" + String.join("\0", fields) + "\0").getBytes(UTF_8);
    }

    static Handover parse(byte[] bytes) {
        List<String> all = List.of(new String(bytes, UTF_8).split("\0", -1));
        if (all.size() < FIXED_FIELDS + 2 || !all.getFirst().equals(Integer.toString(all.size() - 2))) {
            throw new Failure("the command that started this session has gone, so nothing ran");
        }
        List<String> fields = all.subList(1, all.size() - 1);
        int firstWord = FIXED_FIELDS + 2 * Integer.parseInt(fields.get(4));
        var variables = new HashMap<String, String>();
        for (int i = FIXED_FIELDS; i < firstWord; i += 2) {
            variables.put(fields.get(i), fields.get(i + 1));
        }
        return new Handover(
                fields.get(0),
                fields.get(1),
                Integer.parseInt(fields.get(2)),
                Path.of(fields.get(3)),
                variables,
                fields.subList(firstWord, fields.size()));
    }
}
