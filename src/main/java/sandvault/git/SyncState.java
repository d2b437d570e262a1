package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sandvault.os.Failure;
import sandvault.os.Fields;

/**
 * What a private git directory remembers of its exchanges with the user's repository. It lies in that directory, so the host
 * relies on none of it.
 *
 * @param base each of the user's refs, as it was when the private one last followed it
 * @param delivered the tips of the private branches that the user has been handed, where they differ from the base
 * @param deliveredLoose the commits on no branch that the user has been handed
 * @param usersHead as it was last followed. {@link Head#NONE} in a new directory
 * @param deliveredHead the private HEAD, as the user last learnt of it
 * @param index stands for what the user had staged when their index was last copied
 * @param undo stands for the last undo that has been followed
 */
record SyncState(
        Map<String, String> base,
        Map<String, String> delivered,
        Set<String> deliveredLoose,
        Head usersHead,
        Head deliveredHead,
        String index,
        String undo) {
    private static final String FORMAT = "1";
    private static final String BASE = "base.";
    private static final String DELIVERED = "delivered.";

    boolean isNew() {
        return usersHead.equals(Head.NONE);
    }

    String baseOf(String ref) {
        return base.getOrDefault(ref, "");
    }

    /** Whether the user has yet to be handed that tip of a private branch. */
    boolean isUndelivered(String ref, String tip) {
        return ref.startsWith(Refs.BRANCHES)
                && !tip.isEmpty()
                && !tip.equals(baseOf(ref))
                && !tip.equals(delivered.get(ref));
    }

    /** After the host has dealt with an offer. */
    SyncState after(Offer offer) {
        var branches = new TreeMap<>(delivered);
        offer.branches().forEach(branch -> branches.put(branch.ref(), branch.tip()));
        var loose = new TreeSet<>(deliveredLoose);
        offer.loose().forEach(commit -> loose.add(commit.tip()));
        return new SyncState(
                base,
                branches,
                loose,
                usersHead,
                offer.head().map(Offer.HeadMove::now).orElse(deliveredHead),
                index,
                undo);
    }

    SyncState withDeliveredLoose(Set<String> commits) {
        return new SyncState(base, delivered, commits, usersHead, deliveredHead, index, undo);
    }

    /** A file that is missing or damaged reads as that of a new directory. All its commits are then offered again. */
    static SyncState read(Path file) {
        var fields = new Properties();
        try {
            fields.putAll(Files.isRegularFile(file) ? Fields.read(file, FORMAT, "") : Map.of());
        } catch (Failure | IOException | IllegalArgumentException damaged) {
            fields.clear();
        }
        return new SyncState(
                withPrefix(BASE, fields),
                withPrefix(DELIVERED, fields),
                new TreeSet<>(List.of(fields.getProperty("loose", "").split(" "))),
                Head.parse(fields.getProperty("head.user", "")),
                Head.parse(fields.getProperty("head.delivered", "")),
                fields.getProperty("index", ""),
                fields.getProperty("undo", ""));
    }

    String text() throws IOException {
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        base.forEach((ref, tip) -> fields.setProperty(BASE + ref, tip));
        delivered.forEach((ref, tip) -> fields.setProperty(DELIVERED + ref, tip));
        fields.setProperty("loose", String.join(" ", deliveredLoose));
        fields.setProperty("head.user", usersHead.text());
        fields.setProperty("head.delivered", deliveredHead.text());
        fields.setProperty("index", index);
        fields.setProperty("undo", undo);
        return Fields.text(fields, null);
    }

    private static Map<String, String> withPrefix(String prefix, Properties fields) {
        var tips = new TreeMap<String, String>();
        for (String name : fields.stringPropertyNames()) {
            String tip = fields.getProperty(name, "");
            if (name.startsWith(prefix) && tip.matches(Refs.OBJECT_ID)) {
                tips.put(name.substring(prefix.length()), tip);
            }
        }
        return tips;
    }
}
