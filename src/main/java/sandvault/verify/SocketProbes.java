package sandvault.verify;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;
import sandvault.verify.Attempt.Action;

/** Tries sockets that the host binds for the purpose. They have to exist before the policy is worked out. */
final class SocketProbes implements AutoCloseable {
    private final List<Closeable> open = new ArrayList<>();
    private final String abstractName = "sv-canary-" + UUID.randomUUID();
    private final VaultContext context;
    private final List<Attempt> byPath = new ArrayList<>();

    SocketProbes(VaultContext context, Canaries canaries, boolean withContainers) throws IOException {
        this.context = context;
        if (context.platform().confinement().hasNetworkNamespaces()) {
            open.add(context.platform().confinement().namespaces().orElseThrow().bindAbstractSocket(abstractName));
        }
        Vault vault = context.vault();
        // With containers, the socket would make a writable workspace read-only, and so change what is being tried.
        if (context.settings().network().isRestricted() && !(withContainers && vault.holds(vault.workspace()))) {
            var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            open.add(listener);
            Path socket = canaries.placeForSocket(
                    vault.holds(vault.workspace()) ? vault.workspace() : Files.createDirectories(vault.copiedFiles()));
            listener.bind(UnixDomainSocketAddress.of(socket));
            byPath.add(new Attempt(Action.CONNECT_PATH, socket));
        }
    }

    List<Probe> all(Policy policy) {
        var probes = new ArrayList<Probe>();
        if (context.platform().confinement().hasNetworkNamespaces()) {
            probes.add(new Probe(
                    "reach the host's abstract sockets",
                    !policy.network().isRestricted() && !policy.refuses(Restriction.Feature.ABSTRACT_SOCKETS),
                    new Attempt(Action.CONNECT_ABSTRACT, abstractName)));
        }
        if (!byPath.isEmpty()) {
            probes.add(new Probe("reach a socket of the host's in the workspace", false, byPath));
        }
        return probes;
    }

    @Override
    public void close() throws IOException {
        for (Closeable socket : open) {
            socket.close();
        }
    }
}
