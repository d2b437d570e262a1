/** A container engine inside a session, and what its containers leave behind. */
@NullMarked
package sandvault.container;

import org.jspecify.annotations.NullMarked;
