package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Disk;
import sandvault.os.Handle;
import sandvault.platform.RunningSession;
import sandvault.vault.Vault;

/** The sessions that the system shows, each by its bubblewrap. */
final class Bubblewraps {
    private Bubblewraps() {}

    /** The arguments of each that binds a view, by process id. */
    static Map<Long, List<String>> binding(Path view) throws IOException {
        var found = new LinkedHashMap<Long, List<String>>();
        for (Path process : Disk.list(Path.of("/proc"))) {
            String name = String.valueOf(process.getFileName());
            String line = Character.isDigit(name.charAt(0)) ? LinuxAccount.commandLine(process) : "";
            if (line.contains("\0" + view + "\0") && line.contains("\0--as-pid-1\0") && isInOurNamespace(process)) {
                found.put(Long.parseLong(name), List.of(line.split("\0", 0)));
            }
        }
        return found;
    }

    /** Those whose bubblewrap has arguments that pass the test. */
    static List<RunningSession> sessions(Vault vault, Predicate<List<String>> test) throws IOException {
        var sessions = new ArrayList<RunningSession>();
        Map<Long, List<String>> found = binding(IdMappedMounts.workspace(vault));
        found.values().removeIf(words -> !test.test(words));
        found.forEach((pid, words) -> {
            String temporaryFolder = words.get(words.indexOf("--dir") + 1);
            ProcessHandle.of(pid)
                    .ifPresent(process -> sessions.add(new RunningSession(
                            temporaryFolder.replaceFirst(".*/sv-", ""),
                            words.getLast().equals("lasting"),
                            process)));
        });
        return sessions;
    }

    /** What a bubblewrap with these arguments has mounted read-only from within a share. */
    static Set<Path> protectedPaths(List<String> words, Vault vault) {
        var paths = new HashSet<Path>();
        for (int i = 0; i + 2 < words.size(); i++) {
            if (words.get(i).equals("--ro-bind")) {
                Path source = Path.of(words.get(i + 1));
                if (source.startsWith(IdMappedMounts.folder(vault))
                        && !Disk.parent(source).equals(IdMappedMounts.folder(vault))) {
                    paths.add(Path.of(Handle.text(words.get(i + 2))));
                }
            }
        }
        return paths;
    }

    /** A process inside a session can take any command line. */
    private static boolean isInOurNamespace(Path process) {
        try {
            return Files.readString(process.resolve("status"), ISO_8859_1).matches("(?s).*\nNSpid:\t\\d+\n.*");
        } catch (IOException gone) {
            return false;
        }
    }
}
