package sandvault.platform.linux;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Programs;

/** The programs that a session's container engine is made of, and their packages. */
public final class ContainerPackages {
    /** From this version on, Podman's usual network program is pasta and its usual firewall nftables. */
    private static final int PODMAN_WITH_PASTA = 5;

    private static final List<String> HELPER_FOLDERS = List.of(
            "/usr/lib/podman",
            "/usr/libexec/podman",
            "/usr/libexec/catatonit",
            "/usr/libexec/docker/cli-plugins",
            "/usr/lib/docker/cli-plugins");

    /** A program, and the name of its package for each package manager. */
    public record Program(String name, String apt, String dnf, String pacman) {
        Program(String name) {
            this(name, name, name, name);
        }

        public boolean isInstalled() {
            for (String folder : HELPER_FOLDERS) {
                if (Files.isExecutable(Path.of(folder, name))) {
                    return true;
                }
            }
            return Programs.find(name).isPresent();
        }
    }

    public static final List<Program> ENGINE = List.of(
            new Program("podman"),
            new Program("crun"),
            new Program("newuidmap", "uidmap", "shadow-utils", "shadow"),
            new Program("nsenter", "util-linux", "util-linux", "util-linux"),
            new Program("netavark"),
            new Program("aardvark-dns"),
            new Program("catatonit"));

    /** Either will do. */
    public static final List<Program> COMPOSE = List.of(new Program("docker-compose"), new Program("podman-compose"));

    private static final Program PASTA = new Program("pasta", "passt", "passt", "passt");
    private static final Program SLIRP = new Program("slirp4netns");

    private ContainerPackages() {}

    public static List<Program> forNetwork(int podmanVersion) {
        return podmanVersion >= PODMAN_WITH_PASTA
                ? List.of(PASTA, new Program("nft", "nftables", "nftables", "nftables"))
                : List.of(SLIRP, new Program("iptables"));
    }

    /** A launch cannot spare the time to ask Podman for its version, so either network program will do. */
    static Optional<String> firstMissingProgram() {
        for (Program program : ENGINE) {
            if (!program.isInstalled()) {
                return Optional.of(program.name());
            }
        }
        return PASTA.isInstalled() || SLIRP.isInstalled()
                ? Optional.empty()
                : Optional.of(PASTA.name() + " or " + SLIRP.name());
    }
}
