package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static sandvault.snapshot.RandomEdits.bytes;
import static sandvault.snapshot.RandomEdits.edit;
import static sandvault.snapshot.RandomEdits.pathsIn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Programs;

/**
 * A session and its undo with seeded faults. Every version of a file that existed before the session or before the undo
 * has to be in the project afterwards, or restorable, unless sv said beforehand that it would not be.
 */
public final class FaultTrial {
    enum Fault {
        DAMAGED_STORE,
        CONCURRENT_SAVES,
        UNREADABLE_FILES,
        FOREIGN_FILES,
        FULL_DISK
    }

    /** What was lost, and the outcomes that came up, which show that the faults had an effect. */
    record Verdict(List<String> lost, Set<String> seen) {}

    private final Playground play;
    private final Random random;
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);

    /** The paths at which each content has been seen, by its id. */
    private final Map<String, Set<String>> versions = new HashMap<>();

    private final Set<String> announced = new HashSet<>();
    private @Nullable Path foreignFolder;

    FaultTrial(Playground play, long seed, Set<Fault> possible) {
        this.play = play;
        random = new Random(seed);
        Arrays.stream(Fault.values())
                .filter(fault -> random.nextBoolean() && possible.contains(fault))
                .forEach(faults::add);
    }

    /**
     * Runs a trial with all faults for each folder in the given one, which holds a folder of another user's. It prints
     * what was lost and seen. The JVM's temporary folder has to be on that same small disk. No test library is needed.
     */
    public static void main(String[] arguments) throws IOException {
        long seed = 0;
        for (Path foreign : Disk.list(Path.of(arguments[0]))) {
            var play = new Playground();
            var trial = new FaultTrial(play, ++seed * 7919, EnumSet.allOf(Fault.class));
            trial.foreignFolder = foreign;
            Verdict verdict = trial.run();
            for (String lost : verdict.lost()) {
                IO.println("lost " + lost + " in trial " + seed + " with " + trial.faults);
            }
            verdict.seen().forEach(IO::println);
            // The other user's files cannot be deleted.
            Programs.run("rm", "-rf", play.top.toString());
        }
    }

    Verdict run() throws IOException {
        edit(play.project, random, 30);
        if (faults.contains(Fault.DAMAGED_STORE)) {
            // Only a file that is older than a tick of the clock is trusted to be unchanged.
            Programs.pause(30);
            play.session(() -> {});
            damageStore();
        }
        if (faults.contains(Fault.UNREADABLE_FILES)) {
            for (Path file : someFiles()) {
                Disk.chmod(file, 0);
            }
        }
        Map<String, String> before = contents();
        String session = play.session(this::wreck);
        Map<String, String> beforeUndo = contents();
        before.forEach((path, id) -> {
            // That excuses the session for deleting it, but not the undo.
            if (play.unread.contains(Changes.shown(path)) && !beforeUndo.containsValue(id)) {
                announced.add(id);
            }
        });
        Playground.Outcome undo = play.undoAround(this::saveMeanwhile, session);
        for (Changes.Change step : undo.plan().steps().all()) {
            if (step.from() != null
                    && (!undo.recorded() || undo.plan().notKept().contains(Changes.shown(step.path())))) {
                announced.add(step.from().content());
            }
        }

        Map<String, String> now = contents();
        var lost = new HashMap<>(versions);
        lost.keySet().removeAll(announced);
        lost.keySet().removeAll(new HashSet<>(now.values()));
        lost.keySet().removeAll(restorable(session, undo.id()));
        var missing = new ArrayList<>(lost.values().stream().map(Set::toString).toList());
        if (undo.left().isEmpty()
                && undo.plan().isComplete()
                && !faults.contains(Fault.CONCURRENT_SAVES)
                && !now.equals(before)) {
            missing.add("the goal of an undo that called itself complete");
        }
        return new Verdict(missing, seen(undo));
    }

    private static Set<String> seen(Playground.Outcome undo) {
        var seen = new TreeSet<String>();
        undo.left().forEach(leftover -> seen.add("left: " + leftover.reason()));
        if (!undo.plan().notKept().isEmpty()) {
            seen.add("not kept");
        }
        if (!undo.plan().unread().isEmpty()) {
            seen.add("unread");
        }
        return seen;
    }

    private void wreck() throws IOException {
        edit(play.project, random, 15);
        if (faults.contains(Fault.FOREIGN_FILES) && foreignFolder != null) {
            Files.move(foreignFolder, play.project.resolve("foreign"));
        }
        try {
            for (int i = 0; faults.contains(Fault.FULL_DISK); i++) {
                Files.write(play.project.resolve("junk" + i), bytes(random, random.nextInt(3 * Contents.LARGE)));
            }
        } catch (IOException e) {
            requireFull(e);
        }
    }

    private void damageStore() throws IOException {
        for (String folder : List.of(Contents.PACKS, Contents.LARGE_FILES)) {
            for (Path file : Disk.list(play.store.resolve(folder))) {
                byte[] bytes = Files.readAllBytes(file);
                if (bytes.length == 0 || random.nextInt(3) == 0) {
                    Files.delete(file);
                } else if (random.nextBoolean()) {
                    bytes[random.nextInt(bytes.length)]++;
                    Files.write(file, bytes);
                }
            }
        }
    }

    private void saveMeanwhile() throws IOException {
        if (faults.contains(Fault.CONCURRENT_SAVES)) {
            try {
                for (Path file : someFiles()) {
                    if (Files.isWritable(file)) {
                        Files.write(file, bytes(random, random.nextBoolean() ? (int) Files.size(file) : 8));
                    }
                }
                Files.write(play.project.resolve("saved"), bytes(random, 8));
            } catch (IOException e) {
                requireFull(e);
            }
            contents();
        }
    }

    private static void requireFull(IOException e) throws IOException {
        if (!Disk.isFull(e)) {
            throw e;
        }
    }

    private List<Path> someFiles() throws IOException {
        return pathsIn(play.project).stream()
                .filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS) && random.nextInt(3) == 0)
                .toList();
    }

    /** Reads the project without the product, and notes the versions in it. */
    private Map<String, String> contents() throws IOException {
        var contents = new HashMap<String, String>();
        for (Path file : pathsIn(play.project)) {
            if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
                String id = new String(Digests.sha256().digest(readOwn(file)), ISO_8859_1);
                String path = play.project.relativize(file).toString();
                contents.put(path, id);
                versions.computeIfAbsent(id, _ -> new TreeSet<>()).add(Changes.shown(path));
            }
        }
        return contents;
    }

    private static byte[] readOwn(Path file) throws IOException {
        if (Files.isReadable(file)) {
            return Files.readAllBytes(file);
        }
        Disk.chmod(file, 0400);
        byte[] bytes = Files.readAllBytes(file);
        Disk.chmod(file, 0);
        return bytes;
    }

    /** What `sv undo ID -- PATH` can bring back. */
    private Set<String> restorable(String... sessions) throws IOException {
        var ids = new HashSet<String>();
        try (var store = new Store(play.store);
                Contents contents = store.contents()) {
            for (String session : sessions) {
                for (Entry entry : store.find(session, Store.Side.BEFORE)
                        .flatMap(TreeFile::readIfWhole)
                        .map(Tree::entries)
                        .orElse(Map.of())
                        .values()) {
                    if (entry.kind() == Entry.Kind.FILE
                            && !entry.isUnstored()
                            && contents.read(entry, Hasher.Sink.NOWHERE)) {
                        ids.add(entry.content());
                    }
                }
            }
        }
        return ids;
    }
}
