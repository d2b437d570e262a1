/** Runs a session's supervisor in a tmux server of its own, so that a terminal can come and go. */
@NullMarked
package sandvault.tmux;

import org.jspecify.annotations.NullMarked;
