package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sandvault.config.SnapshotLimits;
import sandvault.os.Console;
import sandvault.os.Disk;
import sandvault.os.EntryPoint;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.vault.Host;

/**
 * Does {@link SnapshotWork} in a JVM of its own. That one has the optimising compiler, which hashing needs and a launch
 * cannot afford, and its memory goes when it ends. It prints a count, and then paths, each after the number of its list.
 *
 * @param onStart gets each JVM that is started
 */
public record SnapshotProcess(Image image, Host host, SnapshotLimits limits, Consumer<ProcessHandle> onStart) {
    /** Ends the names of the folders that are left out, as no name is this. */
    private static final String END_OF_NAMES = "/";

    /** The arguments are check, or those of {@link #words}. */
    public static void main(String[] arguments) {
        SessionSnapshotter.warmUp();
        // The supervisor may be killed outright. Stopping at any point loses nothing.
        var _ = ProcessHandle.current()
                .parent()
                .map(parent ->
                        parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
        EntryPoint.exitAfter(() -> {
            new Console(0).print(run(List.of(arguments), Host.current()));
            return 0;
        });
    }

    SnapshotWork.Start before(String session, Path project, Optional<LinkedRepository> linked) throws IOException {
        List<String> lines = start(words(
                "before", session, project, linked.map(LinkedRepository::words).orElse(List.of())));
        return new SnapshotWork.Start(id(lines), list(lines, 1));
    }

    SnapshotWork.Outcome after(String session, Path project, List<String> readOnly) throws IOException {
        List<String> lines = start(words("after", session, project, readOnly));
        return new SnapshotWork.Outcome(
                id(lines), Integer.parseInt(lines.getFirst()), list(lines, 1), list(lines, 2), list(lines, 3));
    }

    void cleanUp() throws IOException {
        var _ = start(words("clean-up", "", Path.of("/"), List.of()));
    }

    Damage check() throws IOException {
        List<String> lines = start(List.of("check"));
        return new Damage(list(lines, 0), list(lines, 1));
    }

    private static String run(List<String> words, Host host) throws IOException {
        if (words.getFirst().equals("check")) {
            try (var store = new Store(host)) {
                Damage damage = Damage.in(store);
                return answer(0, List.of(damage.sessions(), damage.projects()));
            }
        }
        String session = words.get(1);
        Path project = Path.of(words.get(2));
        List<Long> numbers = words.subList(3, 7).stream().map(Long::parseLong).toList();
        List<String> lists = words.subList(7, words.size());
        var limits = new SnapshotLimits(
                lists.subList(0, lists.indexOf(END_OF_NAMES)),
                numbers.get(0),
                numbers.get(1),
                numbers.get(2),
                numbers.get(3));
        List<String> rest = lists.subList(lists.indexOf(END_OF_NAMES) + 1, lists.size());
        var work = new SnapshotWork(host, limits, Budget.UNLIMITED);
        if (words.getFirst().equals("clean-up")) {
            work.cleanUp(CleanUp.Extent.WHOLE);
            return answer(0, List.of());
        }
        if (words.getFirst().equals("before")) {
            SnapshotWork.Start start = work.before(session, project, LinkedRepository.parse(rest));
            return answer(0, List.of(texts(start.projectId()), start.unread()));
        }
        SnapshotWork.Outcome outcome = work.after(session, project, rest);
        return answer(
                outcome.changed(),
                List.of(texts(outcome.projectId()), outcome.runsOnHost(), outcome.installed(), outcome.deleted()));
    }

    private static List<String> texts(Optional<FileId> id) {
        return id.map(FileId::toString).stream().toList();
    }

    private static Optional<FileId> id(List<String> lines) {
        return list(lines, 0).stream().findFirst().map(FileId::parse);
    }

    private static String answer(int count, List<List<String>> lists) {
        var text = new StringBuilder(count + "\n");
        for (int i = 0; i < lists.size(); i++) {
            for (String item : lists.get(i)) {
                text.append(i + " " + item + "\n");
            }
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
        var words = new ArrayList<>(List.of(side, session, project.toString()));
        Stream.of(limits.keep(), limits.storeBytes(), limits.projectFiles(), limits.projectBytes())
                .forEach(number -> words.add(number.toString()));
        words.addAll(limits.leaveOut());
        words.add(END_OF_NAMES);
        words.addAll(rest);
        return words;
    }

    private List<String> start(List<String> words) throws IOException {
        ProcessBuilder builder =
                Programs.builder(List.of(image.libexec("snapshot").toString()));
        builder.command().addAll(words);
        host.variables().forEach((name, value) -> {
            // These say where git's settings are.
            if (name.equals("HOME") || name.equals("XDG_CONFIG_HOME") || name.startsWith("GIT_CONFIG_")) {
                builder.environment().put(name, value);
            }
        });
        builder.environment()
                .put("XDG_STATE_HOME", Disk.parent(host.stateFolder()).toString());
        Process process = Programs.start(builder.redirectErrorStream(true));
        onStart.accept(process.toHandle());
        Programs.Result result = Programs.resultOf(process);
        if (!result.succeeded()) {
            throw new Failure(
                    result.status() == 1 && result.output().startsWith("sv: ")
                            ? result.output().substring("sv: ".length()).replaceFirst("\\.?$", ".")
                            : "that work ended with status " + result.status() + ".");
        }
        return List.of(result.output().split("\n", -1));
    }
}
