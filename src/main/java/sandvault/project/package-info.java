/** What `sv init` finds and does, what can be added to a project's sessions, and what `sv doctor` checks in one. */
@NullMarked
package sandvault.project;

import org.jspecify.annotations.NullMarked;
