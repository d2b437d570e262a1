package sandvault.root.linux;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.linux.ContainerPackages;
import sandvault.platform.linux.Packages;

/** Installs packages with apt, dnf or pacman. */
enum PackageManager {
    // Without recommended packages, since those of Compose include the Docker daemon.
    APT("apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120"),
    DNF("dnf install -y"),
    PACMAN("pacman -S --needed --noconfirm");

    private final String command;

    PackageManager(String command) {
        this.command = command;
    }

    /** Installs one of the {@link Packages}. */
    static void install(String name, Reporter reporter) throws IOException {
        PackageManager manager = forMissing(name);
        // Fedora's package perl is the whole standard library.
        manager.installAll(List.of(manager == DNF && name.equals("perl") ? "perl-interpreter" : name), reporter);
    }

    /** Installs the packages of those programs that are missing. */
    static void install(List<ContainerPackages.Program> programs, Reporter reporter) throws IOException {
        List<ContainerPackages.Program> missing =
                programs.stream().filter(program -> !program.isInstalled()).toList();
        if (!missing.isEmpty()) {
            PackageManager manager = forMissing(missing.getFirst().name());
            manager.installAll(missing.stream().map(manager::packageOf).toList(), reporter);
        }
    }

    private static PackageManager forMissing(String name) {
        return Stream.of(values())
                .filter(manager -> Programs.find(manager.words().getFirst()).isPresent())
                .findFirst()
                .orElseThrow(() -> new Failure("the package " + name
                        + " is missing, and this machine has none of apt, dnf and pacman. Install it and try again."));
    }

    private String packageOf(ContainerPackages.Program program) {
        return switch (this) {
            case APT -> program.apt();
            case DNF -> program.dnf();
            case PACMAN -> program.pacman();
        };
    }

    private List<String> words() {
        return List.of(command.split(" "));
    }

    private void installAll(List<String> names, Reporter reporter) throws IOException {
        List<String> full = Stream.concat(words().stream(), names.stream()).toList();
        String listed = String.join(", ", names);
        reporter.notice(
                "installing the package" + (names.size() == 1 ? " " : "s ") + listed + " with " + full.getFirst());
        // A new machine has no package lists, and an old one has stale ones.
        if (!run(full) && !(this == APT && run(List.of("apt-get", "update", "-qq")) && run(full))) {
            throw new Failure("`" + String.join(" ", full) + "` failed. Install " + listed + " and try again.");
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
