/** What a session may do on GitHub: the parsers and rules of the supervisor's gateway, and the settings that lead git and gh to it. Pure. */
@NullMarked
package sandvault.github;

import org.jspecify.annotations.NullMarked;
