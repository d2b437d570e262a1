package sandvault.git;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a private git directory holds that has not been handed to the user. A session writes it, so the host checks all of it.
 *
 * @param loose commits that are on no branch
 * @param head present if HEAD has moved, and no merge or rebase is unfinished
 */
record Offer(List<Branch> branches, List<Loose> loose, Optional<HeadMove> head) {
    static final Offer NONE = new Offer(List.of(), List.of(), Optional.empty());

    /** The most branches, and the most loose commits, in one offer. The others follow in the next. */
    static final int MAX_TIPS = 100;

    private static final String ID = Refs.OBJECT_ID;
    private static final String HEAD = "((?:refs/heads/\\S+)? " + ID + "?)";
    private static final Pattern BRANCH = Pattern.compile("branch (refs/heads/\\S+) (" + ID + ") (" + ID + "?)");
    private static final Pattern LOOSE = Pattern.compile("loose (\\S+) (" + ID + ")");
    private static final Pattern HEAD_MOVE = Pattern.compile("head " + HEAD + " " + HEAD);

    /** @param base where the user's branch was when the private one last followed it, or empty if they had none */
    record Branch(String ref, String tip, String base) {}

    /** @param label stash, detached, or a tag's name */
    record Loose(String label, String tip) {
        static final String STASH = "stash";
        static final String DETACHED = "detached";
    }

    /** @param base where the user's HEAD was when the private one last followed it */
    record HeadMove(Head now, Head base) {}

    boolean isEmpty() {
        return equals(NONE);
    }

    boolean isFull() {
        return branches.size() == MAX_TIPS || loose.size() == MAX_TIPS;
    }

    Set<String> tips() {
        var tips = new LinkedHashSet<String>();
        branches.forEach(branch -> tips.add(branch.tip()));
        loose.forEach(commit -> tips.add(commit.tip()));
        head.ifPresent(move -> tips.add(move.now().commit()));
        tips.remove("");
        return tips;
    }

    Offer without(Set<String> tips) {
        return new Offer(
                branches.stream().filter(branch -> !tips.contains(branch.tip())).toList(),
                loose.stream().filter(commit -> !tips.contains(commit.tip())).toList(),
                head.filter(move -> !tips.contains(move.now().commit())));
    }

    String text() {
        var text = new StringBuilder();
        branches.forEach(
                branch -> text.append("branch " + branch.ref() + " " + branch.tip() + " " + branch.base() + "\n"));
        loose.forEach(commit -> text.append("loose " + commit.label() + " " + commit.tip() + "\n"));
        head.ifPresent(move ->
                text.append("head " + move.now().text() + " " + move.base().text() + "\n"));
        return text.toString();
    }

    /** Passes over every line that is not well formed. */
    static Offer parse(String text) {
        var branches = new LinkedHashMap<String, Branch>();
        var loose = new LinkedHashMap<String, Loose>();
        Optional<HeadMove> head = Optional.empty();
        for (String line : text.split("\n", -1)) {
            Matcher fields = BRANCH.matcher(line);
            if (fields.matches() && branches.size() < MAX_TIPS) {
                branches.put(fields.group(1), new Branch(fields.group(1), fields.group(2), fields.group(3)));
            } else if (fields.usePattern(LOOSE).matches() && loose.size() < MAX_TIPS) {
                loose.put(fields.group(2), new Loose(fields.group(1), fields.group(2)));
            } else if (fields.usePattern(HEAD_MOVE).matches()) {
                head = Optional.of(new HeadMove(Head.parse(fields.group(1)), Head.parse(fields.group(2))));
            }
        }
        return new Offer(List.copyOf(branches.values()), List.copyOf(loose.values()), head);
    }
}
