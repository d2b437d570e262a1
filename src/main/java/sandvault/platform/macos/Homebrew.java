package sandvault.platform.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.HostPackages;
import sandvault.vault.Host;
import sandvault.vault.TrustedPath;
import sandvault.vault.UserPrograms;

/** The host user's Homebrew, whose programs sessions run. */
final class Homebrew implements HostPackages {
    static final Path PREFIX =
            Path.of(System.getProperty("os.arch").equals("aarch64") ? "/opt/homebrew" : "/usr/local");
    private static final int OTHERS_USE = 05;

    @Override
    public boolean provides(String program) {
        return Files.exists(PREFIX.resolve("bin").resolve(program));
    }

    @Override
    public boolean isAvailable() {
        return provides("brew");
    }

    @Override
    public void install(String name, UserPrograms user, Reporter reporter) throws IOException {
        reporter.notice("installing " + name + " with Homebrew");
        // A strict umask would keep the account from running the program.
        var brew = asUser(
                user, "/bin/sh", "-c", "umask 022 && exec \"$@\" >&2", "sv", PREFIX + "/bin/brew", "install", name);
        int status = Programs.await(brew.redirectError(Redirect.INHERIT).start());
        if (status != 0) {
            throw new Failure("`brew install " + name + "` failed with status " + status
                    + ". With -N, sv installs the agent inside the sandbox.");
        }
    }

    /**
     * Gatekeeper's check of a quarantined program can fail as the account. The attribute stays, so a list records the
     * programs that have had their first run.
     */
    @Override
    public void prepare(String program, List<String> helpers, UserPrograms user) throws IOException {
        Host host = user.host();
        Path real = user.trust()
                .check(PREFIX.resolve("bin").resolve(program))
                .map(TrustedPath::real)
                .orElse(null);
        if (real == null || !Files.isRegularFile(real)) {
            return;
        }
        Path list = host.firstRunsFile();
        String done = Files.exists(list) ? Files.readString(list) : "format 1\n";
        String entry = real + " " + Files.getLastModifiedTime(real) + "\n";
        if (done.contains(entry)) {
            return;
        }
        runIfQuarantined(real, "--help", user);
        for (String helper : helpers) {
            runIfQuarantined(real.resolveSibling(helper), "--version", user);
        }
        Files.createDirectories(host.stateFolder());
        Disk.replace(list, done + entry, 0600);
    }

    private static void runIfQuarantined(Path program, String argument, UserPrograms user) throws IOException {
        if (Programs.run("/usr/bin/xattr", "-p", "com.apple.quarantine", program.toString())
                .succeeded()) {
            Programs.Result result = Programs.run(asUser(user, program.toString(), argument));
            if (!result.succeeded()) {
                throw new Failure(program + " is quarantined, and its first run failed with status " + result.status()
                        + ". Run it once yourself, and allow it in System Settings.");
            }
        }
    }

    private static ProcessBuilder asUser(UserPrograms user, String... command) {
        ProcessBuilder builder = Programs.builder(List.of(command));
        builder.environment().putAll(user.variables());
        return builder;
    }

    /** On macOS a symlink has a mode of its own, which a strict umask makes unreadable to others. */
    static void openToOthers(List<String> programs, Reporter reporter) throws IOException {
        Path bin = PREFIX.resolve("bin");
        if (Files.isDirectory(bin) && (Disk.mode(bin) & OTHERS_USE) != OTHERS_USE) {
            reporter.notice("the sandbox cannot use " + bin + ". Run `sudo chmod -R o+rX " + PREFIX + "`.");
        }
        for (String program : programs) {
            Path symlink = bin.resolve(program);
            if (Files.isSymbolicLink(symlink)) {
                if (((int) Files.getAttribute(symlink, "unix:mode", NOFOLLOW_LINKS) & OTHERS_USE) != OTHERS_USE) {
                    reporter.notice("making the symlink " + symlink + " readable to other users");
                    Programs.check("chmod", "-h", "755", symlink.toString());
                }
            }
        }
    }
}
