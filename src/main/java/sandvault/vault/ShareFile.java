package sandvault.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.os.FileId;

/** The stored form of a list of shares. */
final class ShareFile {
    private static final String FORMAT = "2";

    private ShareFile() {}

    /** Reads the shares, or returns an empty list if the file is missing. */
    static List<Share> read(Path file, String remedy) throws IOException {
        try {
            return Files.exists(file) ? parse(Fields.read(file), file) : List.of();
        } catch (IllegalArgumentException | CharacterCodingException damaged) {
            throw new Failure(file + " is damaged or comes from a newer sv. " + remedy);
        }
    }

    private static List<Share> parse(Properties fields, Path file) {
        boolean formatOne = field(fields, "format").equals("1");
        var shares = new ArrayList<Share>();
        for (int i = 0; fields.containsKey(i + ".path"); i++) {
            var repositories = new HashMap<Path, FileId>();
            for (int j = 0; fields.containsKey(i + ".git." + j); j++) {
                Path git = Path.of(field(fields, i + ".git." + j));
                repositories.put(
                        git, formatOne ? ifOlder(git, file) : FileId.parse(field(fields, i + ".git." + j + ".id")));
            }
            Path path = Path.of(field(fields, i + ".path"));
            shares.add(new Share(
                    path,
                    formatOne
                            ? migrated(path, Long.parseLong(field(fields, i + ".inode")), file)
                            : FileId.parse(field(fields, i + ".id")),
                    Share.Mode.valueOf(field(fields, i + ".mode")),
                    repositories));
        }
        // A lost entry would make the host trust that folder.
        if (!formatOne
                && !(field(fields, "format").equals(FORMAT)
                        && Integer.parseInt(field(fields, "count")) == shares.size())) {
            throw new IllegalArgumentException("another format, or entries are missing");
        }
        return shares;
    }

    private static String field(Properties fields, String key) {
        String value = fields.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }

    static byte[] bytes(List<Share> shares, String comment) throws IOException {
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        fields.setProperty("count", Integer.toString(shares.size()));
        for (int i = 0; i < shares.size(); i++) {
            Share share = shares.get(i);
            fields.setProperty(i + ".path", share.path().toString());
            fields.setProperty(i + ".id", share.id().toString());
            fields.setProperty(i + ".mode", share.mode().name());
            int j = 0;
            for (var git : share.repositories().entrySet()) {
                fields.setProperty(i + ".git." + j, git.getKey().toString());
                fields.setProperty(i + ".git." + j++ + ".id", git.getValue().toString());
            }
        }
        return Fields.text(fields, comment).getBytes(UTF_8);
    }

    /**
     * Converts an id of format 1, which is only the inode number. The number is always kept, because it names the
     * share's mount.
     */
    private static FileId migrated(Path folder, long inode, Path record) {
        FileId present = ifOlder(folder, record);
        return present.inode() == inode ? present : new FileId(inode, FileId.NONE.born());
    }

    /**
     * Returns the file's id, unless it was created after the record was written and so cannot be the file that the
     * record means.
     */
    private static FileId ifOlder(Path path, Path record) {
        try {
            FileId id = FileId.of(path);
            return id.born() <= Files.getLastModifiedTime(record).to(TimeUnit.NANOSECONDS) ? id : FileId.NONE;
        } catch (IOException goneOrInaccessible) {
            return FileId.NONE;
        }
    }
}
