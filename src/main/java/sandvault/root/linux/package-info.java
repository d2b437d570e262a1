/** Root's work on Linux. */
@NullMarked
package sandvault.root.linux;

import org.jspecify.annotations.NullMarked;
