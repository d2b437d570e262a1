package sandvault.vault;

import org.jspecify.annotations.Nullable;
import sandvault.os.Failure;

/**
 * The name of one of a user's vaults. It is in lower case, because macOS treats names that differ only in case as the
 * same.
 */
public record VaultName(String text) {
    public static final VaultName DEFAULT = new VaultName("default");

    public VaultName {
        if (!isValid(text)) {
            throw new Failure("\"" + text + "\" cannot name a vault. Use up to 32 lower-case letters, digits, - and _, "
                    + "starting with a letter or digit, other than \"shared\".");
        }
    }

    /** The name "shared" is reserved for the default vault's workspace, which lies beside those of the other vaults. */
    public static boolean isValid(String text) {
        return text.equals("default") || (text.matches("[a-z0-9][a-z0-9_-]{0,31}") && !text.equals("shared"));
    }

    public boolean isDefault() {
        return text.equals("default");
    }

    /** The text that follows the user's name in the account's name and in file names. */
    public String suffix() {
        return isDefault() ? "" : "-" + text;
    }

    @Override
    public String toString() {
        return text;
    }

    /** This is written by hand, because bootstrapping a record's generated equals would cost every launch 10 ms. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VaultName that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
