package sandvault.platform.macos;

import java.nio.file.Path;
import sandvault.vault.AccountName;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;
import sandvault.vault.VaultName;

public final class MacLayout implements VaultLayout {
    /** This is not below /usr/local, which Homebrew gives to a user on Intel Macs. */
    public static final Path BASE = Path.of("/private/var/sandvault");

    public static final Path RECORDS = BASE.resolve("records");
    public static final String SU = "/usr/bin/su";

    /** The rights that both sides have in the workspace. writesecurity lets a session chmod the user's files. No tool needs chown. */
    public static final String WORKSPACE_RIGHTS =
            "read,write,append,delete,readattr,writeattr,readextattr,writeextattr,readsecurity,writesecurity";

    static final Path SHARED = Path.of("/Users/Shared");

    private static final int MAX_ACCOUNT_NAME = 200;

    @Override
    public Vault vault(String user, VaultName name) {
        var account = AccountName.forUser(user + name.suffix(), MAX_ACCOUNT_NAME);
        String folder = account.text().substring(AccountName.PREFIX.length());
        return new Vault(
                user,
                name,
                account,
                Path.of("/Users", account.text()),
                SHARED.resolve("sv-" + folder),
                RECORDS.resolve(account.text()),
                BASE.resolve("lib")
                        .resolve(AccountName.forUser(user, MAX_ACCOUNT_NAME)
                                .text()
                                .substring(AccountName.PREFIX.length())),
                BASE.resolve("run").resolve(account.text()));
    }

    public static Path privateGit(Vault vault) {
        return BASE.resolve("private-git").resolve(vault.account().text());
    }

    public static Path launchAgents(Vault vault) {
        return vault.home().resolve("Library/LaunchAgents");
    }
}
