package sandvault.session;

import java.util.List;
import java.util.Optional;

/**
 * What any session needs to be told, whether the user asked for it or sv runs it for work of its own.
 *
 * @param command empty for a shell that reads its commands
 * @param containers the option or the line of the settings that asks for containers, if any does
 * @param explainsStart whether the user is told if the session cannot see a start folder that they have not named
 */
public record SessionRequest(
        StartFolder start,
        List<String> command,
        boolean confined,
        Optional<String> containers,
        int verbosity,
        boolean explainsStart) {}
