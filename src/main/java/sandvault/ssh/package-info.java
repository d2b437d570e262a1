/** Entering the sandbox through the system's sshd: the SSH keys that may enter, and the client's side. */
@NullMarked
package sandvault.ssh;

import org.jspecify.annotations.NullMarked;
