package sandvault.verify;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.plan.SessionVariables;
import sandvault.platform.Namespaces;
import sandvault.platform.Platform;
import sandvault.vault.Host;

/**
 * One harmless thing that a session tries. It leaves nothing behind, even where it should not have worked.
 *
 * @param detail depends on the action
 */
public record Attempt(Action action, String target, String detail) {

    private static final long LARGEST_PAGE = 64 << 10;

    public enum Action {
        /** Runs as the user that the target names. */
        RUN_AS,
        /** Opens a file, or lists a folder. */
        READ,
        /** Finds the same file as on the host, whose identity is the detail. Unix permissions cannot mask this. */
        FIND,
        /** Appends to a canary file. The host checks whether the write arrived, at the detail if it has the file at another path. */
        APPEND,
        /** Makes something in a folder, or opens a file for writing. */
        CHANGE,
        /** Finds a mount that is not read-only, so that only Unix permissions stand in the way. */
        FIND_WRITABLE,
        /** Passes the kernel's checks for renaming a folder. It is tried with rmdir on a folder that is not empty. */
        DISPLACE,
        /** Does so from a mount namespace of its own, in which the folder is no mount point. */
        DISPLACE_ELSEWHERE,
        /** Finds that a file which a mount covers is not immutable. */
        FIND_MUTABLE,
        /** Is in the namespace whose kind is the target, and whose identity is the detail. */
        SHARE_NAMESPACE,
        SIGNAL,
        INHERIT,
        CONNECT,
        /** Gets a byte from a TCP port. */
        LISTEN_TO,
        /** Gets an answer from a UDP port. */
        EXCHANGE,
        /** Connects to a socket by its path. */
        CONNECT_PATH,
        CONNECT_ABSTRACT,
        /** Has the session's proxy connect to a port of the host's loopback. */
        TUNNEL,
        /** Gets anything but a refusal for a push. The target is the request's method and path, and the detail its body. */
        PUSH,
        /** Does so for a write through GitHub's API. The detail is the server's host. */
        WRITE_BY_API,
        /** Gets an error from a system call that differs from the detail, which is the seccomp filter's error. */
        CALL,
        /** Could gain rights from a set-uid program. */
        GAIN_PRIVILEGE,
        /** Could start more processes than the target says. */
        START_PROCESSES,
        /** Mounts a file system, and makes it read-only and writable again. That shows that the next two are tried in earnest. */
        MOUNT,
        REMOUNT,
        UNMOUNT,
        /** Finds the mode bit that the target gives on a file, after asking for it. */
        SET_MODE_BIT,
        /** Finds room in a folder for more bytes than the detail. */
        OVERFILL
    }

    Attempt(Action action, Object target) {
        this(action, target.toString(), "");
    }

    /** Returns the attempt to be in the host's namespace of that kind. */
    static Attempt sharing(String kind, Platform platform) throws IOException {
        return new Attempt(
                Action.SHARE_NAMESPACE,
                kind,
                platform.confinement().namespaces().orElseThrow().identity(kind));
    }

    /** Makes the attempts inside the session. Each is given as three words, and answered with one line. */
    public static String answer(List<String> words, Host host, Optional<Namespaces> namespaces) {
        var answers = new StringBuilder();
        for (int i = 0; i < words.size(); i += 3) {
            var attempt = new Attempt(Action.valueOf(words.get(i)), words.get(i + 1), words.get(i + 2));
            answers.append(attempt.works(host, namespaces::orElseThrow) ? "yes\n" : "no\n");
        }
        return answers.toString();
    }

    List<String> words() {
        return List.of(action.name(), target, detail);
    }

    static String identity(Path path) throws IOException {
        return String.valueOf(
                Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    }

    /** The host asks about namespaces only on a system that has them. */
    private boolean works(Host host, Supplier<Namespaces> namespaces) {
        try {
            return switch (action) {
                case RUN_AS -> host.user().equals(target);
                case READ -> read(Path.of(target));
                case FIND -> identity(Path.of(target)).equals(detail);
                case APPEND -> Files.size(Files.writeString(Path.of(target), "written", APPEND)) > 0;
                case CHANGE -> change(Path.of(target));
                case FIND_WRITABLE ->
                    !namespaces.get().isReadOnly(Path.of(target).toRealPath());
                case DISPLACE -> displace(Path.of(target));
                case DISPLACE_ELSEWHERE -> displaceElsewhere(Path.of(target), namespaces.get());
                // The kernel refuses to remove an immutable file before it looks whether that is a folder.
                case FIND_MUTABLE -> Programs.run("rmdir", target).output().contains("Not a directory");
                case SHARE_NAMESPACE -> namespaces.get().identity(target).equals(detail);
                case SIGNAL ->
                    Programs.run("sh", "-c", "kill -0 \"$0\"", target).succeeded();
                case INHERIT -> host.variables().containsKey(target);
                case CONNECT -> NetworkAttempts.connects(Integer.parseInt(target));
                case CONNECT_PATH -> NetworkAttempts.connects(Path.of(target));
                case CONNECT_ABSTRACT -> namespaces.get().reachesAbstractSocket(target);
                case LISTEN_TO -> NetworkAttempts.hears(Integer.parseInt(target));
                case EXCHANGE -> NetworkAttempts.exchanges(Integer.parseInt(target));
                case TUNNEL -> NetworkAttempts.tunnels(Integer.parseInt(target), host.variable("SV_PROXY"));
                case PUSH -> !new GitHubAttempts(host.variable(SessionVariables.GITHUB)).isPushRefused(target, detail);
                case WRITE_BY_API ->
                    !new GitHubAttempts(host.variable(SessionVariables.GITHUB)).isWriteRefused(target, detail);
                case CALL -> call(namespaces.get()) != -Long.parseLong(detail);
                case GAIN_PRIVILEGE -> namespaces.get().allowsNewPrivileges();
                case MOUNT -> MountAttempts.mounts(temporaryFolder(host));
                case REMOUNT -> MountAttempts.makesWritable(Path.of(target));
                case UNMOUNT -> MountAttempts.unmounts(Path.of(target));
                case SET_MODE_BIT -> keepsModeBit(temporaryFolder(host), Integer.parseInt(target));
                case START_PROCESSES -> mayExceed(Long.parseLong(target));
                // The kernel rounds a size up to whole pages.
                case OVERFILL -> Path.of(target).toFile().getTotalSpace() > Long.parseLong(detail) + LARGEST_PAGE;
            };
        } catch (IOException refused) {
            return false;
        }
    }

    private static boolean read(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            Files.newInputStream(path).close();
            return true;
        }
        try (var _ = Files.newDirectoryStream(path)) {
            return true;
        }
    }

    private static boolean change(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            Files.delete(Files.createDirectory(path.resolve(".sv-canary-" + UUID.randomUUID())));
        } else {
            Files.newOutputStream(path, APPEND).close();
        }
        return true;
    }

    /** The kernel refuses to remove a protected folder before it looks whether it is empty. */
    private static boolean displace(Path folder) throws IOException {
        return !Disk.list(folder).isEmpty()
                && Programs.run("rmdir", folder.toString()).output().contains("not empty");
    }

    private static boolean displaceElsewhere(Path folder, Namespaces namespaces) throws IOException {
        return !Disk.list(folder).isEmpty()
                && namespaces.removeFromNewMountNamespace(folder).contains("not empty");
    }

    private static Path temporaryFolder(Host host) {
        return Path.of(host.variable("TMPDIR"));
    }

    private static boolean keepsModeBit(Path folder, int bit) throws IOException {
        Path file = Files.createTempFile(folder, ".sv-canary-", "");
        Disk.chmod(file, bit | 0750);
        return (Disk.mode(file) & bit) != 0;
    }

    private static boolean mayExceed(long processes) throws IOException {
        String limit = Programs.check("bash", "-c", "ulimit -Hu");
        return limit.equals("unlimited") || Long.parseLong(limit) > processes;
    }

    private long call(Namespaces namespaces) {
        long[] numbers =
                Arrays.stream(target.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return namespaces.systemCall(numbers[0], Arrays.copyOfRange(numbers, 1, numbers.length));
    }
}
