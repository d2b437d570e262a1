package sandvault.e2e;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Linux namespaces in which a test can change what it must not change on the machine. */
final class Namespace implements AutoCloseable {
    private static final String PRIVATE_ETC = """
            overlay() {
                mkdir -p "$1/upper$2" "$1/work$2"
                mount -t overlay -o "lowerdir=$2,upperdir=$1/upper$2,workdir=$1/work$2" overlay "$2"
            }
            overlay "$1" /etc
            """;

    /**
     * Reads the tests' pipe, so it cannot outlive them. With SIGCHLD ignored the kernel reaps its orphans. Otherwise
     * useradd would take a zombie for the live owner of its lock.
     */
    private static final String HOLD = "\necho ready; exec env --ignore-signal=CHLD cat";

    private final Running holder;
    private final List<String> entry;

    private Namespace(List<String> kinds, String setUp, Object... arguments) {
        holder = Command.of("unshare")
                .args(kinds.toArray())
                .args("--fork", "sh", "-ec", setUp + HOLD, "sh")
                .args(arguments)
                .start()
                .awaitOut("ready");
        String target = Long.toString(pid());
        entry = Stream.concat(Stream.of("nsenter", "--target", target), kinds.stream())
                .toList();
    }

    /** A network with nothing but its own loopback. */
    static Namespace loopbackOnly() {
        return new Namespace(List.of("--net"), "ip link set lo up");
    }

    /** A network whose names are those of a hosts file. Its name server is at the given address. */
    static Namespace withNames(String hosts, String nameServer) {
        return new Namespace(List.of("--net", "--mount"), PRIVATE_ETC + """
                ip link set lo up
                rm -f /etc/hosts /etc/resolv.conf
                printf '%s\\n' "$2" "127.0.0.1 $(uname -n)" >/etc/hosts
                printf 'nameserver %s\\noptions timeout:1 attempts:1\\n' "$3" >/etc/resolv.conf
                """, Scratch.folder(), hosts, nameServer);
    }

    /** The machine as it is now, except that mounts and changes to {@code /etc} stay private. */
    static Namespace privateEtc() {
        return new Namespace(List.of("--mount"), PRIVATE_ETC, Scratch.folder());
    }

    /** Like {@link #privateEtc}, with another file in the place of the program of that name. */
    static Namespace replacing(String program, Path replacement) {
        return new Namespace(
                List.of("--mount"),
                PRIVATE_ETC + "mount --bind \"$3\" \"$(command -v \"$2\")\"",
                Scratch.folder(),
                program,
                replacement);
    }

    static Namespace replacingWithScript(String program, String script) {
        return replacing(
                program, Scratch.write(Scratch.folder().resolve(program), "rwxr-xr-x", "#!/bin/sh\n" + script + "\n"));
    }

    /** A machine on which even root can install a sandbox without touching a real one, or its processes. */
    static Namespace throwawayMachine() {
        Path scratch = Scratch.folder();
        return new Namespace(List.of("--mount", "--pid"), PRIVATE_ETC + """
                mount -t proc proc /proc
                # A whiteout. To remove the folder would race with the tests that install into it meanwhile.
                (umask 022 && mkdir -p "$1/upper/usr/local/lib")
                mknod "$1/upper/usr/local/lib/sandvault" c 0 0
                for folder in /usr/local /var/lib /var/log /var/spool; do overlay "$1" "$folder"; done
                # An overlay cannot be id-mapped, so these are plain folders.
                for folder in /home /root /run /srv; do
                    mkdir "$1$folder"
                    mount --bind "$1$folder" "$folder"
                done
                rm -rf /etc/sandvault
                """, scratch);
    }

    /** The machine that {@code boot.sh} in the given folder lays out, with a copy of each folder at its place there. */
    static Namespace mac(Path sources, Map<Path, Path> foldersByPlace) {
        var arguments = new ArrayList<>(List.of(Scratch.folder(), sources));
        foldersByPlace.forEach((place, folder) -> arguments.addAll(List.of(folder, place)));
        return new Namespace(List.of("--mount", "--pid", "--net"), ". \"$2/boot.sh\"", arguments.toArray());
    }

    long pid() {
        return holder.descendants().getFirst().pid();
    }

    /** Where this machine sees a path of the namespace's. */
    Path fromOutside(Object path) {
        return Path.of("/proc/" + pid() + "/root" + path);
    }

    Command enter(Command command) {
        return command.through(entry);
    }

    /** The command keeps this machine's files. */
    Command enterNetwork(Command command) {
        return command.through(List.of("nsenter", "--target", Long.toString(pid()), "--net"));
    }

    @Override
    public void close() {
        holder.finish();
    }
}
