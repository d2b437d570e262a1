package sandvault.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.time.Duration;

/** Installs real programs for the tests. micromamba's own cache makes later runs quick. */
final class CondaForge {
    private CondaForge() {}

    /** Into a new folder, as root. The files are copies, so that changing their owner leaves the cache alone. */
    static void install(Path prefix, String... packages) {
        assumeTrue(
                Command.sh("command -v micromamba")
                                .env("PATH", System.getenv("PATH"))
                                .run()
                                .status()
                        == 0,
                "toolchains come from conda-forge, through micromamba");
        Command micromamba = Command.of("micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", prefix)
                .args("--override-channels", "--channel", "conda-forge")
                .args((Object[]) packages)
                .timeout(Duration.ofMinutes(15));
        NpmPackage.wayToRegistry().forEach(micromamba::env);
        System.getenv().forEach((name, value) -> {
            if (name.matches("(MAMBA|CONDA)_.*|(CURL|REQUESTS)_CA_BUNDLE|PATH|HOME")) {
                micromamba.env(name, value);
            }
        });
        micromamba.output();
    }
}
