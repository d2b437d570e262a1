package sandvault.network;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** What the machine knows of names and addresses. */
interface Resolver {
    /**
     * A look-up blocks its thread. On a virtual thread it would hold up every connection that shares the carrier
     * thread.
     */
    ExecutorService LOOK_UPS =
            Executors.newFixedThreadPool(16, Thread.ofPlatform().daemon().factory());

    Resolver SYSTEM = new Resolver() {
        @Override
        public List<InetAddress> addresses(String name) {
            try {
                return List.of(
                        LOOK_UPS.submit(() -> InetAddress.getAllByName(name)).get());
            } catch (ExecutionException | InterruptedException unknown) {
                return List.of();
            }
        }

        @Override
        public boolean isOwn(InetAddress address) {
            try {
                return NetworkInterface.getByInetAddress(address) != null;
            } catch (SocketException cannotTell) {
                return true;
            }
        }
    };

    /** Empty for a name that is not known. */
    List<InetAddress> addresses(String name);

    boolean isOwn(InetAddress address);
}
