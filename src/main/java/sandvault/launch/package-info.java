/** Gathers the facts for a user's session, plans it, starts its services, runs it and records it. */
@NullMarked
package sandvault.launch;

import org.jspecify.annotations.NullMarked;
