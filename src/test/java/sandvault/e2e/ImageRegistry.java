package sandvault.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;

/** A real registry with the images busybox and postgres, which scripts/lib/container-images.sh has built. */
final class ImageRegistry implements AutoCloseable {
    static final int PORT = 5000;
    static final String BUSYBOX = "localhost:" + PORT + "/busybox";
    static final String POSTGRES = "localhost:" + PORT + "/postgres";

    private final Running server;

    private ImageRegistry(Namespace network, String address, Map<String, Path> variables) {
        String folder = System.getenv("SV_TEST_CONTAINERS");
        assumeTrue(folder != null, "scripts/test builds the container images, on a system with apt");
        Command serve = Command.of(Path.of(folder, "serve"), address + ":" + PORT);
        variables.forEach(serve::env);
        server = network.enterNetwork(serve).start();
        Await.untilAsserted(() -> network.enterNetwork(Command.of("socat", "/dev/null", "TCP:" + address + ":" + PORT))
                .output());
    }

    static ImageRegistry onLoopbackOf(Namespace network) {
        return new ImageRegistry(network, "127.0.0.1", Map.of());
    }

    /** With TLS, under each name of the far side. */
    static ImageRegistry onFarSideOf(Internet internet) {
        return new ImageRegistry(
                internet.far,
                Internet.FAR,
                Map.of(
                        "REGISTRY_HTTP_TLS_CERTIFICATE", internet.folder.resolve("leaf.pem"),
                        "REGISTRY_HTTP_TLS_KEY", internet.folder.resolve("key.pem")));
    }

    /** Leaves busybox in the vault, so that later sessions need no registry. */
    static void pullBusybox(Command sv) {
        try (var network = Namespace.loopbackOnly();
                var _ = onLoopbackOf(network)) {
            network.enterNetwork(sv.args("--containers", "shell", "--", "docker", "pull", BUSYBOX))
                    .output();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
