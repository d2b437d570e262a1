/** Finds the files in projects and shares that sessions must not read. */
@NullMarked
package sandvault.secret;

import org.jspecify.annotations.NullMarked;
