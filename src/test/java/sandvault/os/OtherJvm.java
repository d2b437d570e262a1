package sandvault.os;

import java.nio.file.Path;

/** Runs a class of the tests in a process of its own, which file locks tell apart from the test's. */
public final class OtherJvm {
    private OtherJvm() {}

    public static ProcessBuilder running(Class<?> main, Path argument) {
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // JVMs in different PID namespaces could want the same file for this, and would warn of it on stdout.
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                argument.toString());
    }
}
