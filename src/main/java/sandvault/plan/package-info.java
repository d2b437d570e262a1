/** A launch as a value, the typed steps that the shell scripts carry out, and their format. Pure. */
@NullMarked
package sandvault.plan;

import org.jspecify.annotations.NullMarked;
