package sandvault.root.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.linux.LoginServices;
import sandvault.platform.linux.UserList;
import sandvault.root.common.SshRules;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** Keeps the {@link LoginServices} from starting work as the account, and undoes that at uninstall. */
record LoginServicesSetup(Vault vault) {

    void block(Ids ids, Image copy, Reporter reporter) throws IOException {
        new UserListEntry(LoginServices.CRON_ALLOW, vault.account()).remove();
        new UserListEntry(LoginServices.AT_ALLOW, vault.account()).remove();
        // With neither file, Debian's cron admits everyone. Other crons, and at, then admit root alone,
        // and a new deny file would let every other user in.
        if (LoginServices.CRON_DENY.exists() || Files.exists(Path.of("/etc/debian_version"))) {
            new UserListEntry(LoginServices.CRON_DENY, vault.account()).add();
        }
        if (LoginServices.AT_DENY.exists()) {
            new UserListEntry(LoginServices.AT_DENY, vault.account()).add();
        }

        for (UserList aliases : LoginServices.MAIL_ALIASES) {
            if (Files.isRegularFile(aliases.file(), NOFOLLOW_LINKS)) {
                new UserListEntry(aliases, vault.account()).add();
                indexAliases();
            }
        }

        Files.createDirectories(LoginServices.UNITS);
        if (!Files.exists(LoginServices.userManager(ids), NOFOLLOW_LINKS)) {
            Files.createSymbolicLink(LoginServices.userManager(ids), Path.of("/dev/null"));
            systemctl("daemon-reload");
        }

        if (ssh().write(copy, reporter)) {
            reloadSshd();
        }
    }

    /** Takes the account's entries out again. Its ids are unknown once it is gone. */
    void forget(Optional<Ids> ids) throws IOException {
        new UserListEntry(LoginServices.CRON_DENY, vault.account()).remove();
        removeUnusedCronDeny();
        new UserListEntry(LoginServices.AT_DENY, vault.account()).remove();
        for (UserList aliases : LoginServices.MAIL_ALIASES) {
            if (aliases.names(vault.account())) {
                new UserListEntry(aliases, vault.account()).remove();
                indexAliases();
            }
        }
        if (ids.isPresent() && Files.deleteIfExists(LoginServices.userManager(ids.get()))) {
            systemctl("daemon-reload");
        }
        if (ssh().remove()) {
            reloadSshd();
        }
    }

    /** The build makes it on Debian, in case cron is installed later. Where there is a cron, even an empty one may mean something. */
    private static void removeUnusedCronDeny() throws IOException {
        Path file = LoginServices.CRON_DENY.file();
        if (Programs.find("crontab").isEmpty() && Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.size(file) == 0) {
            Files.delete(file);
        }
    }

    private SshRules ssh() {
        return new SshRules(vault, new LoginServices(vault).sshSettings());
    }

    /**
     * Rebuilds the alias database. A failure is harmless: Exim reads the file itself, and a mail server that is not set
     * up delivers nothing.
     */
    private static void indexAliases() throws IOException {
        if (Programs.find("newaliases").isPresent()) {
            Programs.run("newaliases");
        }
    }

    private static void reloadSshd() throws IOException {
        for (String unit : List.of("ssh.service", "sshd.service")) {
            systemctl("try-reload-or-restart", unit);
        }
        // Without systemd, as in a container, sshd is signalled directly.
        Path file = Path.of("/run/sshd.pid");
        String pid = Files.exists(file) && !Files.isDirectory(Path.of("/run/systemd/system"))
                ? Files.readString(file).strip()
                : "";
        if (pid.matches("\\d{1,9}")
                && ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command())
                        .filter(name -> name.endsWith("/sshd"))
                        .isPresent()) {
            Programs.run("sh", "-c", "kill -HUP \"$0\"", pid);
        }
    }

    /**
     * Tells a running systemd of a change sooner. A failure is ignored, because the files decide and most machines lack
     * one of the units.
     */
    private static void systemctl(String... arguments) throws IOException {
        if (Files.isDirectory(Path.of("/run/systemd/system"))) {
            var builder = Programs.builder(List.of("systemctl"));
            builder.command().addAll(List.of(arguments));
            Programs.run(builder);
        }
    }
}
