package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.vault.AccountName;

/**
 * A system file with one user a line, such as cron.deny.
 *
 * @param suffix what follows the account's name on its line
 */
public record UserList(Path file, String suffix) {
    UserList(Path file) {
        this(file, "");
    }

    public boolean exists() {
        return Files.exists(file);
    }

    public boolean names(AccountName account) throws IOException {
        return Files.isReadable(file) && Files.readAllLines(file, ISO_8859_1).contains(account + suffix);
    }
}
