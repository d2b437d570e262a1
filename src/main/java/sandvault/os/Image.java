package sandvault.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A self-contained copy of the product: launchers, scripts, jars and a Java runtime. */
public record Image(Path root) {
    public static Image running() {
        return new Image(Disk.parent(Path.of(System.getProperty("java.home"))));
    }

    public static String version() {
        return Image.class.getPackage().getImplementationVersion();
    }

    /** The checkout that built this image, or else the image itself, at a path that stays the same after an upgrade. */
    public Path origin() {
        Path builds = Disk.parent(Disk.parent(root));
        return builds.endsWith("target/builds")
                ? Disk.parent(Disk.parent(builds))
                : Path.of(root.toString().replaceFirst("/Cellar/sandvault/[^/]+/", "/opt/sandvault/"));
    }

    /** A digest of the image's content. */
    public String build() throws IOException {
        return Files.readString(root.resolve("BUILD")).strip();
    }

    public Path bin() {
        return root.resolve("bin");
    }

    /** The folder with one definition file for each built-in agent. */
    public Path agents() {
        return root.resolve("agents");
    }

    /** What a launch needs to know of the built-in agents, in a form that is read without a parser for TOML. */
    public Path agentIndex() {
        return root.resolve("lib/agents.index");
    }

    /** The definitions of the toolchains that {@code sv init} knows. */
    public Path toolchains() {
        return root.resolve("toolchains.properties");
    }

    /** A script that runs outside the sandbox, as root or as the account. */
    public Path libexec(String name) {
        return root.resolve("libexec").resolve(name);
    }

    /** A file that is used inside the sandbox. */
    public Path guest(String name) {
        return root.resolve("guest").resolve(name);
    }

    /** A file of presets, for allow-lists or for API keys. */
    public Path network(String name) {
        return root.resolve("network").resolve(name);
    }
}
