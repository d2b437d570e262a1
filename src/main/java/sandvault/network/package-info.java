/** The proxy and ports of a restricted session, and the API keys that stay outside the sandbox. */
@NullMarked
package sandvault.network;

import org.jspecify.annotations.NullMarked;
