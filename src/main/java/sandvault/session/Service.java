package sandvault.session;

import java.io.Closeable;
import java.io.IOException;
import sandvault.plan.Launch;

/** Something that the supervisor runs on the host for the length of a session. */
public interface Service extends Closeable {
    /** Returns the launch with what is known only now, such as the port that the service got. */
    Launch start(Launch launch) throws IOException;

    /** Also called when the start has failed. */
    @Override
    default void close() throws IOException {}
}
