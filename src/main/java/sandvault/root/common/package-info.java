/** What root's work has in common on every system. */
@NullMarked
package sandvault.root.common;

import org.jspecify.annotations.NullMarked;
