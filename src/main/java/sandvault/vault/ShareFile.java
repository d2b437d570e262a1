package sandvault.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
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
public final class ShareFile {
    private static final String PLAIN_FORMAT = "2";
    /** An older sv would take a project for a share that every session sees, so it has to refuse such a list. */
    private static final String FORMAT_WITH_KINDS = "3";

    /** An older sv would give a restricted project an open network. */
    private static final String FORMAT_WITH_RESTRICTION = "4";

    private ShareFile() {}

    /** Reads the shares, or returns an empty list if the file is missing. */
    static List<Share> read(Path file, String remedy) throws IOException {
        try {
            return Files.exists(file) ? parse(Fields.read(file), file) : List.of();
        } catch (IllegalArgumentException | CharacterCodingException damaged) {
            throw new Failure(file + " is damaged or comes from a newer sv. " + remedy);
        }
    }

    /** The lines of the stored form, which is also how root is told what to share. */
    public static List<String> words(List<Share> shares) throws IOException {
        return new String(bytes(shares, ""), UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    /** The opposite of {@link #words}. */
    public static List<Share> parse(List<String> words) throws IOException {
        var fields = new Properties();
        fields.load(new StringReader(String.join("\n", words)));
        return parse(fields, Path.of("/"));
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
                    repositories,
                    kind(fields, i + ".")));
        }
        // A lost entry would make the host trust that folder.
        if (!formatOne
                && !(List.of(PLAIN_FORMAT, FORMAT_WITH_KINDS, FORMAT_WITH_RESTRICTION)
                                .contains(field(fields, "format"))
                        && Integer.parseInt(field(fields, "count")) == shares.size())) {
            throw new IllegalArgumentException("another format, or entries are missing");
        }
        return shares;
    }

    private static ShareKind kind(Properties fields, String prefix) {
        return switch (fields.getProperty(prefix + "kind", "share")) {
            case "share" -> ShareKind.PLAIN;
            case "project" ->
                new ShareKind.Project(
                        list(fields, prefix + "secret.").stream().map(Path::of).toList(),
                        fields.containsKey(prefix + "restricted"));
            case "repository" -> new ShareKind.RepositoryOf(Path.of(field(fields, prefix + "project")));
            case "toolchain" ->
                new ShareKind.Toolchain(list(fields, prefix + "only."), list(fields, prefix + "except."));
            default -> throw new IllegalArgumentException("another kind of share");
        };
    }

    private static void putKind(Properties fields, String prefix, Share share) {
        switch (share.kind()) {
            case ShareKind.Plain _ -> {
                return;
            }
            case ShareKind.Project project -> {
                putList(fields, prefix + "secret.", project.secrets());
                if (project.restricted()) {
                    fields.setProperty(prefix + "restricted", "true");
                }
            }
            case ShareKind.RepositoryOf repository ->
                fields.setProperty(prefix + "project", repository.project().toString());
            case ShareKind.Toolchain toolchain -> {
                putList(fields, prefix + "only.", toolchain.only());
                putList(fields, prefix + "except.", toolchain.except());
            }
        }
        fields.setProperty(prefix + "kind", share.noun());
    }

    private static List<String> list(Properties fields, String prefix) {
        var items = new ArrayList<String>();
        while (fields.containsKey(prefix + items.size())) {
            items.add(field(fields, prefix + items.size()));
        }
        return List.copyOf(items);
    }

    private static void putList(Properties fields, String prefix, List<?> items) {
        for (int i = 0; i < items.size(); i++) {
            fields.setProperty(prefix + i, items.get(i).toString());
        }
    }

    private static String field(Properties fields, String key) {
        String value = fields.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }

    /** The oldest that holds all of it. */
    private static String formatFor(List<Share> shares) {
        if (shares.stream().anyMatch(Share::isRestrictedProject)) {
            return FORMAT_WITH_RESTRICTION;
        }
        return shares.stream().allMatch(share -> share.kind() instanceof ShareKind.Plain)
                ? PLAIN_FORMAT
                : FORMAT_WITH_KINDS;
    }

    static byte[] bytes(List<Share> shares, String comment) throws IOException {
        var fields = new Properties();
        fields.setProperty("format", formatFor(shares));
        fields.setProperty("count", Integer.toString(shares.size()));
        for (int i = 0; i < shares.size(); i++) {
            Share share = shares.get(i);
            fields.setProperty(i + ".path", share.path().toString());
            fields.setProperty(i + ".id", share.id().toString());
            fields.setProperty(i + ".mode", share.mode().name());
            putKind(fields, i + ".", share);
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
