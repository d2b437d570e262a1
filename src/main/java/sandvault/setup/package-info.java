/** Makes the installation fit for a session, and loads the settings. */
@NullMarked
package sandvault.setup;

import org.jspecify.annotations.NullMarked;
