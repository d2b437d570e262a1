package sandvault.browser;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.session.Service;

/** Chooses the browser's port where the loopback is the host's, as the profile has to name it before the browser starts. */
public final class BrowserPort implements Service {
    @Override
    public Launch start(Launch launch) throws IOException {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return launch.withOwnPort(free.getLocalPort()).with(new SessionStep.UseBrowserPort(free.getLocalPort()));
        }
    }
}
