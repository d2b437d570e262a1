/** Runs only while the image is built, to write the index of agents and to fill the JVM's ahead-of-time caches. */
@NullMarked
package sandvault.training;

import org.jspecify.annotations.NullMarked;
