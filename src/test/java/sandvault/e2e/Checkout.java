package sandvault.e2e;

import java.nio.file.Path;
import java.time.Duration;

/** A built copy of the repository that all can read and only root can write. The original may lie in a closed home. */
record Checkout(Path root) {
    private static Checkout shared;

    /** The copy that tests use unless they need to change it. */
    static synchronized Checkout shared() {
        if (shared == null) {
            Checkout original =
                    new Checkout(Path.of(System.getProperty("basedir", "")).toAbsolutePath());
            original.build();
            shared = original.copy();
            shared.build();
        }
        return shared;
    }

    /** Of {@code target} it takes only the builds, as other tests are writing their reports there. */
    Checkout copy() {
        Path copy = Scratch.folder().resolve("checkout");
        Command.sh("""
        set -e; mkdir -p "$1/target"
        for entry in .[!.]* *; do [ "$entry" = target ] || cp -a "$entry" "$1"; done
        cp -a target/builds target/image "$1/target"
        chmod -R a+rX "$1"
        """, copy).in(root).output();
        return new Checkout(copy);
    }

    Path sv() {
        return root.resolve("bin/sv");
    }

    /** Builds as root, with the environment that lets the developer's Maven find its settings. */
    void build() {
        Command version = Command.of(sv(), "--version").timeout(Duration.ofMinutes(10));
        System.getenv().forEach(version::env);
        version.run().assertSuccess();
    }
}
