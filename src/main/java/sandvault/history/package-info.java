/** Looks back on sessions: which there are, which one an undo means, and ending one that is running. */
@NullMarked
package sandvault.history;

import org.jspecify.annotations.NullMarked;
