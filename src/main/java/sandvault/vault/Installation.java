package sandvault.vault;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Fields;

/**
 * The root-owned record of a finished build. While one is under way, or is being removed, the file holds only the
 * format and the user: it then says whose the account is, and that it is not ready.
 */
public record Installation(String build, Ids host, Ids account, long workspaceInode) {
    private static final int FORMAT = 1;

    public static Optional<Installation> read(Vault vault) throws IOException {
        Properties fields = fields(vault.record());
        if (!fields.containsKey("build")) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Installation(
                    fields.getProperty("build"),
                    ids(fields, "host"),
                    ids(fields, "account"),
                    Long.parseLong(fields.getProperty("workspace.inode"))));
        } catch (NumberFormatException damaged) {
            return Optional.empty();
        }
    }

    /** The host user for whom the record was written. */
    public static Optional<String> claimant(Path record) throws IOException {
        return Optional.ofNullable(fields(record).getProperty("user"));
    }

    /** The name of the vault, if the record is one of this user's. Another user's record may have any format. */
    public static Optional<VaultName> vaultOf(String user, Path record) throws IOException {
        Properties fields = Files.isRegularFile(record) ? load(record) : new Properties();
        return user.equals(fields.getProperty("user"))
                ? Optional.of(new VaultName(fields.getProperty("vault", VaultName.DEFAULT.text())))
                : Optional.empty();
    }

    public static void markUnfinished(Vault vault) throws IOException {
        store(vault, new Properties());
    }

    public void write(Vault vault) throws IOException {
        var fields = new Properties();
        fields.setProperty("build", build);
        fields.setProperty("host.uid", Integer.toString(host.uid()));
        fields.setProperty("host.gid", Integer.toString(host.gid()));
        fields.setProperty("account.uid", Integer.toString(account.uid()));
        fields.setProperty("account.gid", Integer.toString(account.gid()));
        fields.setProperty("workspace.inode", Long.toString(workspaceInode));
        store(vault, fields);
    }

    private static void store(Vault vault, Properties fields) throws IOException {
        fields.setProperty("format", Integer.toString(FORMAT));
        fields.setProperty("user", vault.user());
        fields.setProperty("vault", vault.name().text());

        Disk.replace(vault.record(), Fields.text(fields, "Written by `sv build`"), 0644);
    }

    private static Ids ids(Properties fields, String whose) {
        return new Ids(
                Integer.parseInt(fields.getProperty(whose + ".uid")),
                Integer.parseInt(fields.getProperty(whose + ".gid")));
    }

    private static Properties load(Path record) throws IOException {
        try {
            return Fields.read(record);
        } catch (NoSuchFileException | AccessDeniedException none) {
            // Another user's record may be in the middle of being written or removed.
            return new Properties();
        }
    }

    private static Properties fields(Path record) throws IOException {
        Properties fields = load(record);
        String format = fields.getProperty("format", Integer.toString(FORMAT));
        if (!format.equals(Integer.toString(FORMAT))) {
            throw new Failure(record + " has format " + format + ", so a newer SandVault wrote it. Upgrade this sv.");
        }
        return fields;
    }
}
