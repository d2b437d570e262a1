package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import sandvault.os.Failure;
import sandvault.vault.AccountName;

/** The user and group ids that an account may map into a user namespace, for the users of its containers. */
public record SubordinateIds(long firstUid, long firstGid) {
    public static final long COUNT = 65_536;
    public static final Path UID_FILE = Path.of("/etc/subuid");
    public static final Path GID_FILE = Path.of("/etc/subgid");
    // Between these, neither useradd, SSSD's mapping of directory users nor systemd hands out ids by default.
    private static final long LOWEST = 2_100_000_000L;
    private static final long LIMIT = 2_147_352_576L;

    /** One line of either file. */
    record Range(String owner, long first, long count) {
        static List<Range> parse(String text) {
            var ranges = new ArrayList<Range>();
            for (String line : text.split("\n", -1)) {
                String[] fields = line.strip().split(":", -1);
                if (fields.length == 3 && fields[1].matches("\\d{1,10}") && fields[2].matches("\\d{1,10}")) {
                    ranges.add(new Range(fields[0], Long.parseLong(fields[1]), Long.parseLong(fields[2])));
                }
            }
            return ranges;
        }
    }

    public static Optional<SubordinateIds> of(AccountName account) throws IOException {
        Optional<Long> uid = firstOf(account, read(UID_FILE));
        Optional<Long> gid = firstOf(account, read(GID_FILE));
        return uid.isPresent() && gid.isPresent()
                ? Optional.of(new SubordinateIds(uid.get(), gid.get()))
                : Optional.empty();
    }

    /** The start of a range that neither file lists. */
    public static long firstFree() throws IOException {
        var taken = new ArrayList<>(read(UID_FILE));
        taken.addAll(read(GID_FILE));
        return firstFree(taken);
    }

    static long firstFree(List<Range> taken) {
        return LongStream.iterate(LOWEST, first -> first + COUNT <= LIMIT, first -> first + COUNT)
                .filter(first -> taken.stream()
                        .noneMatch(range -> range.first() < first + COUNT && first < range.first() + range.count()))
                .findFirst()
                .orElseThrow(() -> new Failure(UID_FILE + " leaves no " + COUNT + " ids free from " + LOWEST
                        + " on. Give the account a range with `usermod --add-subuids` and `--add-subgids`."));
    }

    private static Optional<Long> firstOf(AccountName account, List<Range> ranges) {
        for (Range range : ranges) {
            if (range.owner().equals(account.text()) && range.count() >= COUNT) {
                return Optional.of(range.first());
            }
        }
        return Optional.empty();
    }

    private static List<Range> read(Path file) throws IOException {
        return Files.exists(file) ? Range.parse(Files.readString(file, ISO_8859_1)) : List.of();
    }
}
