/** What runs inside a session. Nothing here is trusted by the host. */
@NullMarked
package sandvault.guest;

import org.jspecify.annotations.NullMarked;
