package sandvault.session;

import java.util.List;

/**
 * What any session needs to be told, whether the user asked for it or sv runs it for work of its own.
 *
 * @param command empty for a shell that reads its commands
 * @param explainsStart whether the user is told if the session cannot see a start folder that they have not named
 */
public record SessionRequest(
        StartFolder start, List<String> command, boolean confined, int verbosity, boolean explainsStart) {}
