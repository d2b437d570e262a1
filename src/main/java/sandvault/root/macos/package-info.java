/** Root's work on macOS. */
@NullMarked
package sandvault.root.macos;

import org.jspecify.annotations.NullMarked;
