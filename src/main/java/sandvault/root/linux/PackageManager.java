package sandvault.root.linux;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;

/** Installs one of the {@link Packages} with apt, dnf or pacman. */
final class PackageManager {
    private PackageManager() {}

    static void install(String name, Reporter reporter) throws IOException {
        List<String> command = List.of(
                        List.of("apt-get", "install", "-y", "-qq", "-o", "DPkg::Lock::Timeout=120", name),
                        // Fedora's package perl is the whole standard library.
                        List.of("dnf", "install", "-y", name.equals("perl") ? "perl-interpreter" : name),
                        List.of("pacman", "-S", "--needed", "--noconfirm", name))
                .stream()
                .filter(candidate -> Programs.find(candidate.getFirst()).isPresent())
                .findFirst()
                .orElseThrow(() -> new Failure("the package " + name
                        + " is missing, and this machine has none of apt, dnf and pacman. Install it and try again."));
        reporter.notice("installing the package " + name + " with " + command.getFirst());
        // A new machine has no package lists, and an old one has stale ones.
        if (!run(command)
                && !(command.getFirst().equals("apt-get")
                        && run(List.of("apt-get", "update", "-qq"))
                        && run(command))) {
            throw new Failure("`" + String.join(" ", command) + "` failed. Install " + name + " and try again.");
        }
    }

    private static boolean run(List<String> command) throws IOException {
        var builder = Programs.builder(command).redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        // The package manager gets the environment variables that sudo let through, such as a proxy.
        System.getenv().forEach(builder.environment()::putIfAbsent);
        builder.environment().put("DEBIAN_FRONTEND", "noninteractive");
        return Programs.await(builder.start()) == 0;
    }
}
