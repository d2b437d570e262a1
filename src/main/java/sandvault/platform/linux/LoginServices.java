package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** The services that would start work as the account outside the kernel sandbox: cron, at, systemd, mail and sshd. */
public record LoginServices(Vault vault) {
    public static final UserList CRON_ALLOW = new UserList(Path.of("/etc/cron.allow"));
    public static final UserList CRON_DENY = new UserList(Path.of("/etc/cron.deny"));
    public static final UserList AT_ALLOW = new UserList(Path.of("/etc/at.allow"));
    public static final UserList AT_DENY = new UserList(Path.of("/etc/at.deny"));
    /**
     * Postfix also runs .forward+ANYTHING, and no list of immutable files covers that. An alias takes precedence over
     * them all.
     */
    public static final List<UserList> MAIL_ALIASES = List.of(
            new UserList(Path.of("/etc/aliases"), ": /dev/null"),
            new UserList(Path.of("/etc/postfix/aliases"), ": /dev/null"));

    public static final Path UNITS = Path.of("/etc/systemd/system");

    /** Lists the services that could start work as the account, as far as the host user can tell. */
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

    public Path sshSettings() {
        return Path.of("/etc/ssh/sshd_config.d/00-" + vault.account() + ".conf");
    }

    public static Path userManager(Ids ids) {
        return UNITS.resolve("user@" + Integer.toUnsignedString(ids.uid()) + ".service");
    }
}
