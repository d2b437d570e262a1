package sandvault.os;

import java.nio.file.Path;
import java.util.List;

/** Runs a class from the tests' class path in a process of its own. */
public final class OtherJvm {
    private OtherJvm() {}

    public static ProcessBuilder running(String mainClass, String... arguments) {
        var builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // JVMs in different PID namespaces could want the same file for this, and would warn of it on stdout.
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass);
        builder.command().addAll(List.of(arguments));
        return builder;
    }
}
