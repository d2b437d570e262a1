package sandvault.platform.linux;

import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.vault.AccountName;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;
import sandvault.vault.VaultName;

/** It is not {@code local} on another system, whose folders say nothing about a Linux machine. */
public record LinuxLayout(boolean local) implements VaultLayout {
    public static final Path RECORDS = Path.of("/etc/sandvault");
    public static final Path RUN = Path.of("/run/sandvault");

    private static final int MAX_ACCOUNT_NAME = 32;

    /** The files in the account's home that a login or a mail server acts on, outside any session. */
    public static final List<String> LOGIN_FILES =
            List.of(".pam_environment", ".forward", ".procmailrc", ".mailfilter");

    @Override
    public Vault vault(String user, VaultName name) {
        var account = AccountName.forUser(user + name.suffix(), MAX_ACCOUNT_NAME);
        String folder = AccountName.isPlain(user)
                ? user
                : AccountName.forUser(user, MAX_ACCOUNT_NAME).text();
        // These are real paths, as working folders are. On OSTree systems these folders are symlinks into /var.
        return new Vault(
                user,
                name,
                account,
                real("/home").resolve(account.text()),
                real("/srv/sandvault").resolve(folder).resolve(name.isDefault() ? "shared" : name.text()),
                RECORDS.resolve(account.text()),
                real("/usr/local/lib/sandvault").resolve(folder),
                RUN.resolve(account.text()));
    }

    /** It lies beside the workspace. No vault's name begins with a dot. */
    public static Path privateGit(Vault vault) {
        return vault.workspace()
                .resolveSibling(".private-git-" + vault.workspace().getFileName());
    }

    static List<Path> loginFiles(Vault vault) {
        return LOGIN_FILES.stream().map(vault.home()::resolve).toList();
    }

    private Path real(String path) {
        return local ? Disk.real(Path.of(path)) : Path.of(path);
    }
}
