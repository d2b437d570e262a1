package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.config.SnapshotLimits;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Handle;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.session.Journal;
import sandvault.snapshot.Changes;
import sandvault.snapshot.CleanUp;
import sandvault.snapshot.Comparison;
import sandvault.snapshot.Damage;
import sandvault.snapshot.LeftOutChange;
import sandvault.snapshot.LeftOutChange.What;
import sandvault.snapshot.LinkedRepository;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.Snapshotter;
import sandvault.snapshot.Store;
import sandvault.vault.Host;

/**
 * Takes a snapshot in a JVM of its own. That one has the full compiler, which hashing needs and a launch cannot
 * afford, and its memory goes when it ends.
 */
public final class SnapshotProcess {
    private static final int MAX_LISTED = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Invocation invocation;

    /** The project's id is read here, where the C library is linked anyway. */
    record Start(Optional<FileId> projectId, List<String> unread) {}

    /** The last two are folders that snapshots leave out. */
    record Outcome(
            Optional<FileId> projectId,
            int changed,
            List<String> runsOnHost,
            List<String> installed,
            List<String> deleted) {}

    SnapshotProcess(Invocation invocation) {
        this.invocation = invocation;
    }

    /** Prints a count, and then paths, each after the number of its list. The arguments are check, or those of {@link #words}. */
    public static void main(String[] arguments) {
        // Linking the C library takes as long as reading the earlier list.
        Thread.ofPlatform().daemon().start(Handle::loadLibrary);
        Main.exitAfter(() -> {
            new Console(0).print(run(List.of(arguments), Host.current()));
            return 0;
        });
    }

    static String run(List<String> words, Host host) throws IOException {
        if (words.getFirst().equals("check")) {
            try (var store = new Store(host)) {
                Damage damage = Damage.in(store);
                return answer(
                        damage.sessions().size(), List.of(damage.sessions().stream(), damage.projects().stream()));
            }
        }
        String session = words.get(1);
        Path project = Path.of(words.get(2));
        List<Long> numbers = words.subList(3, 7).stream().map(Long::parseLong).toList();
        var limits = new SnapshotLimits(
                words.subList(7, words.indexOf("/")), numbers.get(0), numbers.get(1), numbers.get(2), numbers.get(3));
        List<String> rest = words.subList(words.indexOf("/") + 1, words.size());
        if (words.getFirst().equals("before")) {
            // The store may be what has filled the disk.
            try (var store = new Store(host)) {
                List<String> unread =
                        new Snapshotter(store, limits).takeBefore(session, project, LinkedRepository.parse(rest));
                return answer(unread.size(), List.of(idOf(project), unread.stream()));
            } catch (Failure | IOException e) {
                cleanUp(host, limits);
                throw e;
            }
        }
        Comparison found;
        try (var store = new Store(host)) {
            found = new Snapshotter(store, limits).takeAfter(session, rest).markingWhatGitUses(project, host);
        }
        cleanUp(host, limits);
        Stream<String> runsOnHost = found.lines().stream()
                .filter(line -> !line.runsOnHost().isEmpty())
                // git runs its own without a question.
                .sorted(Comparator.comparing(line -> !line.path().contains(".git")))
                .map(Changes.Line::path);
        return answer(
                found.lines().size(),
                List.of(
                        idOf(project),
                        Stream.concat(runsOnHost, paths(found, What.EDITED)),
                        paths(found, What.INSTALLED),
                        paths(found, What.DELETED)));
    }

    private static Stream<String> paths(Comparison found, What what) {
        return found.leftOut().stream().filter(change -> change.what() == what).map(LeftOutChange::path);
    }

    static void cleanUp(Host host, SnapshotLimits limits) {
        try {
            new CleanUp(Store.folder(host), limits, new Journal(host).live()).run();
        } catch (IOException | Failure e) {
            // Nothing is lost, and the next session tries again.
        }
    }

    Start before(String session, Path project, Optional<LinkedRepository> linked) throws IOException {
        List<String> words = words(
                "before", session, project, linked.map(LinkedRepository::words).orElse(List.of()));
        List<String> lines = start(invocation.context().copy(), words, "taking a snapshot of " + project);
        return new Start(id(lines), list(lines, 1));
    }

    /** Reads all of the store. It works without an installation. */
    Damage check() throws IOException {
        List<String> lines = start(Image.running(), List.of("check"), "checking the snapshots");
        return new Damage(list(lines, 0), list(lines, 1));
    }

    Outcome after(String session, Path project, List<String> readOnly) throws IOException {
        // The installed copy, which no upgrade removes while a session runs.
        List<String> lines = start(
                invocation.context().copy(),
                words("after", session, project, readOnly),
                "looking for changes in " + project);
        return new Outcome(
                id(lines), Integer.parseInt(lines.getFirst()), list(lines, 1), list(lines, 2), list(lines, 3));
    }

    private static Stream<String> idOf(Path project) {
        return ProjectFolder.id(project).map(FileId::toString).stream();
    }

    private static Optional<FileId> id(List<String> lines) {
        return list(lines, 0).stream().findFirst().map(FileId::parse);
    }

    private static String answer(int count, List<Stream<String>> lists) {
        var text = new StringBuilder(count + "\n");
        for (int i = 0; i < lists.size(); i++) {
            text.append(
                    lists.get(i).limit(MAX_LISTED).map((i + " %s\n")::formatted).collect(Collectors.joining()));
        }
        return text.toString();
    }

    private static List<String> list(List<String> lines, int number) {
        return lines.stream()
                .filter(line -> line.startsWith(number + " "))
                .map(line -> line.split(" ", 2)[1])
                .toList();
    }

    private List<String> words(String side, String session, Path project, List<String> rest) {
        SnapshotLimits limits = invocation.context().settings().snapshots();
        var words = new ArrayList<>(List.of(side, session, project.toString()));
        Stream.of(limits.keep(), limits.storeBytes(), limits.projectFiles(), limits.projectBytes())
                .forEach(number -> words.add(number.toString()));
        words.addAll(limits.leaveOut());
        // No name is this.
        words.add("/");
        words.addAll(rest);
        return words;
    }

    private List<String> start(Image image, List<String> words, String progress) throws IOException {
        ProcessBuilder builder = Programs.builder(
                CommandLine.joined(List.of(image.libexec("snapshot").toString()), words));
        invocation.context().host().variables().forEach((name, value) -> {
            // These say where git's settings are.
            if (name.equals("HOME") || name.equals("XDG_CONFIG_HOME") || name.startsWith("GIT_CONFIG_")) {
                builder.environment().put(name, value);
            }
        });
        builder.environment()
                .put(
                        "XDG_STATE_HOME",
                        Disk.parent(invocation.context().host().stateFolder()).toString());
        Programs.Result result;
        try (var _ = invocation.console().progress(progress, PATIENCE)) {
            result = Programs.run(builder);
        }
        if (!result.succeeded()) {
            throw new Failure(
                    result.status() == 1 && result.output().startsWith("sv: ")
                            ? result.output().substring("sv: ".length()).replaceFirst("\\.?$", ".")
                            : "that work ended with status " + result.status() + ".");
        }
        return List.of(result.output().split("\n", -1));
    }
}
