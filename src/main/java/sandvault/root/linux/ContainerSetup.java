package sandvault.root.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.linux.ContainerPackages;
import sandvault.platform.linux.SubordinateIds;
import sandvault.platform.linux.TunDevice;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** Gives a vault's account what containers need, and takes that away again. userdel removes the subordinate ids. */
record ContainerSetup(Vault vault, Reporter reporter) {
    /** Earlier versions lack netavark, without which containers could not find one another by name. */
    private static final int OLDEST_PODMAN = 4;

    private static final Pattern MAJOR_VERSION = Pattern.compile("version (\\d{1,3})\\.");

    void install(Ids account) throws IOException {
        PackageManager.install(ContainerPackages.ENGINE, reporter);
        PackageManager.install(ContainerPackages.forNetwork(podmanVersion()), reporter);
        installCompose();
        if (SubordinateIds.of(vault.account()).isEmpty()) {
            addSubordinateIds();
        }
        restoreDevice(account);
    }

    /** A reboot empties /dev. */
    void restoreDevice(Ids account) throws IOException {
        var tun = new TunDevice(vault);
        if (SubordinateIds.of(vault.account()).isPresent() && tun.usable().equals(tun.own())) {
            if (!Files.exists(tun.own(), NOFOLLOW_LINKS)) {
                Programs.check("mknod", "--mode=660", tun.own().toString(), "c", "10", "200");
            }
            Disk.chown(tun.own(), 0, account.gid());
        }
    }

    void removeDevice() throws IOException {
        Files.deleteIfExists(new TunDevice(vault).own());
    }

    /**
     * Gives the host user what containers have left in a folder, which no session can do once the folder is withdrawn. find
     * runs chown from within each parent, so a symlink that appears meanwhile leads it nowhere.
     */
    void returnFiles(Path folder, Ids newOwner) throws IOException {
        Optional<SubordinateIds> ids = SubordinateIds.of(vault.account());
        if (ids.isEmpty()
                || !Files.isDirectory(folder, NOFOLLOW_LINKS)
                || !Disk.real(folder).equals(folder)) {
            return;
        }
        var command = new ArrayList<>(List.of("find", folder.toString(), "-xdev", "("));
        command.addAll(inRange("-uid", ids.get().firstUid()));
        command.add("-o");
        command.addAll(inRange("-gid", ids.get().firstGid()));
        String owner = "+" + Integer.toUnsignedString(newOwner.uid()) + ":+" + Integer.toUnsignedString(newOwner.gid());
        command.addAll(List.of(")", "-execdir", "chown", "--no-dereference", owner, "{}", "+"));
        Programs.Result result = Programs.run(Programs.builder(command));
        if (!result.succeeded()) {
            reporter.notice("warning: files that containers wrote in " + folder + " may not be yours: "
                    + result.output().lines().findFirst().orElse(""));
        }
    }

    private static List<String> inRange(String test, long first) {
        return List.of(test, "+" + (first - 1), test, "-" + (first + SubordinateIds.COUNT));
    }

    private static int podmanVersion() throws IOException {
        String answer = Programs.check("podman", "--version");
        Matcher major = MAJOR_VERSION.matcher(answer);
        int version = major.find() ? Integer.parseInt(major.group(1)) : 0;
        if (version < OLDEST_PODMAN) {
            throw new Failure(
                    "containers need Podman " + OLDEST_PODMAN + " or later, and this machine has " + answer + ".");
        }
        return version;
    }

    /** Not every system has a package of it, and the rest works without. */
    private void installCompose() throws IOException {
        for (ContainerPackages.Program compose : ContainerPackages.COMPOSE) {
            try {
                if (ContainerPackages.COMPOSE.stream().noneMatch(ContainerPackages.Program::isInstalled)) {
                    PackageManager.install(List.of(compose), reporter);
                }
            } catch (Failure failure) {
                reporter.notice("warning: " + compose.name() + " could not be installed. `docker compose` needs it.");
            }
        }
    }

    private void addSubordinateIds() throws IOException {
        long first = SubordinateIds.firstFree();
        String range = first + "-" + (first + SubordinateIds.COUNT - 1);
        reporter.step("giving " + vault.account() + " the subordinate ids " + range);
        for (Path file : List.of(SubordinateIds.UID_FILE, SubordinateIds.GID_FILE)) {
            // usermod refuses the options where these files are missing.
            if (!Files.exists(file)) {
                Disk.replace(file, "", 0644);
            }
        }
        Programs.check(
                "usermod",
                "--add-subuids",
                range,
                "--add-subgids",
                range,
                vault.account().text());
    }
}
