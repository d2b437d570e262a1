package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Handle;

/**
 * What the host runs from a folder that snapshots leave out, such as {@code .venv/bin}. Each path from the folder's top
 * has a stamp, and no content is kept.
 */
record InstalledPrograms(Map<String, String> stamps) {
    /** What npm, pnpm and Yarn write at the top of node_modules with each install. */
    static final String INSTALL_RECORDS =
            "\\.package-lock\\.json|\\.modules\\.yaml|\\.yarn-integrity|\\.yarn-state\\.yml";

    /** Python runs these at every start. */
    static final String START_UP_FILES = ".*\\.pth|(site|user)customize(\\..*)?";

    /** Either makes the folder a repository. */
    static final String REPOSITORY_MARKS = "\\.git|HEAD";

    /** Begins the stamp of a folder that is closed or is a symlink. What lies behind it can change unseen. */
    static final String UNSEEN = "unseen ";

    /** Past this, the further paths share one stamp. */
    private static final int MAX_PATHS = 5000;

    private static final String THE_REST = "...";

    /** A pattern for each name of a path. */
    private static final List<List<Pattern>> PLACES = Stream.of(
                    List.of("\\.?bin", ".*"),
                    List.of("lib(64)?", "(python|pypy).*", "site-packages", START_UP_FILES),
                    List.of("pyvenv\\.cfg|" + REPOSITORY_MARKS + "|" + INSTALL_RECORDS))
            .map(names -> names.stream()
                    .map(name -> Pattern.compile(name, Pattern.DOTALL | Pattern.CASE_INSENSITIVE))
                    .toList())
            .toList();

    static InstalledPrograms in(Handle holder, String name) throws IOException {
        var programs = new InstalledPrograms(new TreeMap<>());
        try (Handle top = holder.folder(name)) {
            List<String> names = top.list();
            for (List<Pattern> place : PLACES) {
                programs.visit(top, top, "", names, place);
            }
        } catch (FileSystemException closedOrSwapped) {
            programs.put(
                    THE_REST, holder.status(name).map(InstalledPrograms::unseen).orElse(UNSEEN));
        }
        return programs;
    }

    /** Empty for a snapshot of format 1, which did not look. */
    static Optional<InstalledPrograms> parse(String text) {
        var stamps = new TreeMap<String, String>();
        String[] fields = text.split("\0", -1);
        for (int i = 1; i + 1 < fields.length; i += 2) {
            stamps.put(fields[i], fields[i + 1]);
        }
        return text.isEmpty() ? Optional.empty() : Optional.of(new InstalledPrograms(stamps));
    }

    /** A NUL, and then each path and stamp with a NUL after it. */
    String text() {
        var text = new StringBuilder("\0");
        stamps.forEach((path, stamp) -> text.append(path + "\0" + stamp + "\0"));
        return text.toString();
    }

    private void visit(Handle top, Handle folder, String path, List<String> names, List<Pattern> place)
            throws IOException {
        for (String name : names) {
            Handle.Status status = place.getFirst().matcher(name).matches()
                    ? folder.status(name).orElse(null)
                    : null;
            String below = Tree.child(path, name);
            if (status == null) {
                continue;
            }
            if (status.isFolder() && place.size() > 1) {
                try (Handle inner = folder.folder(name)) {
                    visit(top, inner, below, inner.list(), place.subList(1, place.size()));
                } catch (FileSystemException closedOrSwapped) {
                    put(below, unseen(status));
                }
            } else if (status.isSymlink() && place.size() > 1) {
                // Every virtual environment on Linux has this one.
                if (!name.equals("lib64") || !folder.readSymlink(name).equals("lib")) {
                    put(below, unseen(status));
                }
            } else {
                put(
                        below,
                        stamp(status) + (status.isSymlink() ? stampOfTarget(top, path, folder.readSymlink(name)) : ""));
            }
        }
    }

    private void put(String path, String stamp) {
        if (stamps.size() < MAX_PATHS) {
            stamps.put(path, stamp);
        } else {
            stamps.merge(THE_REST, stamp, (all, one) -> Integer.toString((all + one).hashCode()));
        }
    }

    /** npm's programs are symlinks to files of their packages. One that leaves the folder is not followed. */
    private static String stampOfTarget(Handle top, String folder, String target) {
        var names = new ArrayDeque<String>();
        for (String name : Tree.child(folder, target).split("/", -1)) {
            if (target.startsWith("/") || (name.equals("..") && names.pollLast() == null)) {
                return "";
            }
            if (!name.matches("\\.{0,2}")) {
                names.add(name);
            }
        }
        try {
            return names.isEmpty() ? "" : ">" + stampBelow(top, names);
        } catch (IOException closedOrAnotherSymlink) {
            return ">";
        }
    }

    private static String stampBelow(Handle folder, Deque<String> names) throws IOException {
        String name = names.removeFirst();
        if (names.isEmpty()) {
            return folder.status(name).map(InstalledPrograms::stamp).orElse("");
        }
        try (Handle inner = folder.folder(name)) {
            return stampBelow(inner, names);
        }
    }

    private static String unseen(Handle.Status status) {
        return UNSEEN + status.inode() + "@" + status.changed();
    }

    /** A folder's time moves whenever Python caches a module in it. */
    private static String stamp(Handle.Status status) {
        return status.inode() + (status.isFolder() ? "" : "@" + status.changed());
    }
}
