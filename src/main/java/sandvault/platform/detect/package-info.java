/** Chooses the platform. It is apart from the interfaces, so that they do not depend on their implementations. */
@NullMarked
package sandvault.platform.detect;

import org.jspecify.annotations.NullMarked;
