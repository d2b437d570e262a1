package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.SshRules;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** The services that would start work as the account without the second layer: cron, at, systemd, mail and sshd. */
record LoginServices(Vault vault) {
    private static final UserList CRON_ALLOW = new UserList(Path.of("/etc/cron.allow"));
    private static final UserList CRON_DENY = new UserList(Path.of("/etc/cron.deny"));
    private static final UserList AT_ALLOW = new UserList(Path.of("/etc/at.allow"));
    private static final UserList AT_DENY = new UserList(Path.of("/etc/at.deny"));
    /** Postfix also runs .forward+ANYTHING, and no list of immutable files covers that. An alias comes before them all. */
    private static final List<UserList> MAIL_ALIASES = List.of(
            new UserList(Path.of("/etc/aliases"), ": /dev/null"),
            new UserList(Path.of("/etc/postfix/aliases"), ": /dev/null"));

    private static final Path UNITS = Path.of("/etc/systemd/system");

    void shut(Ids ids, Image copy, Reporter reporter) throws IOException {
        CRON_ALLOW.remove(vault.account());
        AT_ALLOW.remove(vault.account());
        // With neither file, Debian's cron admits everyone. Other crons, and at, then admit root alone,
        // and a new deny file would let every other user in.
        if (CRON_DENY.exists() || Files.exists(Path.of("/etc/debian_version"))) {
            CRON_DENY.add(vault.account());
        }
        if (AT_DENY.exists()) {
            AT_DENY.add(vault.account());
        }

        for (UserList aliases : MAIL_ALIASES) {
            if (Files.isRegularFile(aliases.file(), NOFOLLOW_LINKS)) {
                aliases.add(vault.account());
                indexAliases();
            }
        }

        Files.createDirectories(UNITS);
        if (!Files.exists(userManager(ids), NOFOLLOW_LINKS)) {
            Files.createSymbolicLink(userManager(ids), Path.of("/dev/null"));
            systemctl("daemon-reload");
        }

        if (ssh().write(copy, reporter)) {
            reloadSshd();
        }
    }

    /** Those that the host user can see to be open. */
    List<String> open(Ids ids) throws IOException {
        var open = new ArrayList<String>();
        if (CRON_ALLOW.names(vault.account())
                || (Files.isReadable(CRON_DENY.file()) && !CRON_DENY.names(vault.account()))) {
            open.add("cron");
        }
        if (!Files.isSymbolicLink(userManager(ids))) {
            open.add("systemd");
        }
        for (UserList aliases : MAIL_ALIASES) {
            if (Files.isRegularFile(aliases.file(), NOFOLLOW_LINKS)
                    && Files.isReadable(aliases.file())
                    && !aliases.names(vault.account())) {
                open.add("mail");
            }
        }
        Path main = Path.of("/etc/ssh/sshd_config");
        if (Files.notExists(sshSettings())
                || (Files.isReadable(main)
                        && !Files.readString(main, ISO_8859_1)
                                .matches("(?si)(.*\\n)?\\s*Include\\s[^\\n]*sshd_config\\.d/.*"))) {
            open.add("sshd");
        }
        return open;
    }

    /** Takes the account's entries out again. Its ids are unknown once it is gone. */
    void forget(Optional<Ids> ids) throws IOException {
        CRON_DENY.remove(vault.account());
        AT_DENY.remove(vault.account());
        for (UserList aliases : MAIL_ALIASES) {
            if (aliases.names(vault.account())) {
                aliases.remove(vault.account());
                indexAliases();
            }
        }
        if (ids.isPresent() && Files.deleteIfExists(userManager(ids.get()))) {
            systemctl("daemon-reload");
        }
        if (ssh().remove()) {
            reloadSshd();
        }
    }

    private SshRules ssh() {
        return new SshRules(vault, sshSettings());
    }

    private Path sshSettings() {
        return Path.of("/etc/ssh/sshd_config.d/00-" + vault.account() + ".conf");
    }

    private static Path userManager(Ids ids) {
        return UNITS.resolve("user@" + Integer.toUnsignedString(ids.uid()) + ".service");
    }

    /** Exim reads the file itself, and a server that is not set up fails here and delivers nothing. */
    private static void indexAliases() throws IOException {
        if (Programs.find("newaliases").isPresent()) {
            Programs.run("newaliases");
        }
    }

    private static void reloadSshd() throws IOException {
        for (String unit : List.of("ssh.service", "sshd.service")) {
            systemctl("try-reload-or-restart", unit);
        }
        // With no systemd, as in a container.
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

    /** The files are what counts. This only tells a running systemd sooner, and most machines lack one of the units. */
    private static void systemctl(String... arguments) throws IOException {
        if (Files.isDirectory(Path.of("/run/systemd/system"))) {
            var builder = Programs.builder(List.of("systemctl"));
            builder.command().addAll(List.of(arguments));
            Programs.run(builder);
        }
    }
}
