/** Tells a user who has walked away what a session needs: on the desktop, or through a command of their own. */
@NullMarked
package sandvault.notify;

import org.jspecify.annotations.NullMarked;
