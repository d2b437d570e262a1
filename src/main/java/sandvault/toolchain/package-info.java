/** The toolchains in the user's home, and what a session needs in order to use them. */
@NullMarked
package sandvault.toolchain;

import org.jspecify.annotations.NullMarked;
