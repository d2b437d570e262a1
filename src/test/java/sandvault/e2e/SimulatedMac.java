package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import sandvault.os.Lock;

/**
 * Linux namespaces laid out as a Mac, with no /proc, in which the real product and the real sudo meet stand-ins for Apple's programs.
 * The stand-ins follow manuals and reports. They show that the product's flows hold together, not that macOS agrees.
 */
final class SimulatedMac implements AutoCloseable {
    static final String SV = "/opt/sandvault/bin/sv";
    static final String LAUNCHD_AGENT = "/usr/sbin/distnoted";
    private static final String STATE = "/simulation/state/";
    private static final String LANDLOCK_VERSION = "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))";
    private static final int LANDLOCK_WITH_SIGNALS = 6;

    /** What a stand-in can do in place of its work. */
    enum Fault {
        /** dscl's exit 140. */
        BUSY,
        KILLED,
        /** dscl's exit 40. */
        REFUSED,
        /** Exit 0. */
        NO_EFFECT,
        /** dscl does its work, and lists the record in {@code staff} too. */
        JOINS_STAFF,
        HANGS,
        /** sandbox-exec's exit 65. */
        BAD_PROFILE,
        /** sandbox-exec's exit 71. */
        CANNOT_APPLY,
        ENFORCES_NOTHING,
        NO_KEYCHAIN
    }

    private static Path image;

    private final Namespace namespace;

    /** With the product at {@link #SV}, and a copy of each given folder at the same path. */
    SimulatedMac(Path... folders) {
        this(Map.of(Path.of("/opt/sandvault"), image()), folders);
    }

    private SimulatedMac(Map<Path, Path> foldersByPlace, Path... folders) {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "a Mac is simulated on Linux alone");
        Result landlock = Command.of("/usr/bin/python3", "-c", LANDLOCK_VERSION).run();
        assumeTrue(
                landlock.status() == 0 && Integer.parseInt(landlock.out().strip()) >= LANDLOCK_WITH_SIGNALS,
                "the stand-ins need /usr/bin/python3, and the Landlock of Linux 6.12");
        var all = new HashMap<>(foldersByPlace);
        for (Path folder : folders) {
            // /var is a link there, and the rest of /usr is there already.
            if (!folder.startsWith("/usr") || folder.startsWith("/usr/local")) {
                all.put(folder.startsWith("/var") ? Path.of("/private" + folder) : folder, folder);
            }
        }
        namespace = Namespace.mac(Checkout.shared().root().resolve("src/test/resources/e2e/mac"), all);
    }

    /** The first simulated Mac builds it from the sources, with {@code bin/sv}. The JVMs that run tests side by side share it. */
    private static synchronized Path image() {
        if (image == null) {
            Path folder = Path.of(System.getProperty("basedir", ""), "target/simulated-mac")
                    .toAbsolutePath();
            Path built = folder.resolve(Installation.buildOf(Checkout.shared()));
            try {
                Lock.holding(Files.createDirectories(folder).resolve("lock"), () -> {}, () -> {
                    if (!Files.exists(built)) {
                        build(built);
                    }
                });
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            image = built;
        }
        return image;
    }

    private static void build(Path target) {
        Path[] tools = Stream.concat(
                        Stream.of(Checkout.shared().root()),
                        Stream.of("java.home", "maven.home", "localRepository")
                                .map(name -> Path.of(System.getProperty(name))))
                .toArray(Path[]::new);
        try (var mac = new SimulatedMac(Map.of(), tools)) {
            mac.enter(Command.of("sh", "/simulation/build-image.sh"))
                    .args((Object[]) tools)
                    .timeout(Duration.ofMinutes(10))
                    .output();
            Command.sh(
                            "rm -rf \"$2.new\" && cp -a \"$1\" \"$2.new\" && mv \"$2.new\" \"$2\"",
                            mac.namespace.fromOutside("/private/var/root/sandvault/target/image/."),
                            target)
                    .output();
        }
    }

    /** An administrator. The users are the same on every simulated Mac. */
    SimulatedMacUser alice() {
        return new SimulatedMacUser(this, "alice");
    }

    /** Another administrator, whose name sudo would skip as a file's. */
    SimulatedMacUser jane() {
        return new SimulatedMacUser(this, "jane.doe");
    }

    Command enter(Command command) {
        return namespace.enter(command);
    }

    /** It listens on this Mac's loopback, which is all the network there is. */
    ModelServer startModel(ModelServer.ToolCall... calls) {
        return new ModelServer(namespace, calls);
    }

    /** Has the large Linux programs in a folder, which need a /proc, look for it where this Mac has it. */
    void adaptPrograms(Object folder) {
        root("find \"$1\" -type f -perm -100 -size +20M -exec sh /simulation/use-kern.sh {} +", folder);
    }

    /** Remote Login, with Apple's settings. It ends with the Mac. */
    void startSshd() {
        root("""
                dscl . -create /Users/sshd UniqueID 75
                dscl . -create /Users/sshd PrimaryGroupID 75
                mkdir -p /run/sshd
                printf '%s\\n' 'Include /etc/ssh/sshd_config.d/*' 'UsePAM yes' >/etc/ssh/sshd_config
                ssh-keygen -A
                /usr/sbin/sshd -E /var/sshd.log -o ListenAddress=127.0.0.1
                """);
        Await.untilAsserted(() -> assertThat(read("/var/sshd.log")).contains("listening"));
    }

    /** Runs a script as root that must succeed in every step, and gives its output. */
    String root(String script, Object... arguments) {
        return enter(Command.sh("set -e\n" + script, arguments)).output();
    }

    boolean exists(Object path) {
        return root("if [ -e \"$1\" ] || [ -L \"$1\" ]; then echo yes; fi", path)
                .equals("yes");
    }

    String read(Object file) {
        return root("cat \"$1\"", file);
    }

    List<String> list(Object folder) {
        return root("[ ! -d \"$1\" ] || ls -A \"$1\"", folder).lines().toList();
    }

    /** As in {@code alice:staff 755}. */
    String ownerAndMode(Object path) {
        return root("stat -c '%U:%G %a' \"$1\"", path);
    }

    /** The entries that chmod gave a file, each with its rights in alphabetical order. Inherited ones do not show. */
    List<String> acl(Object path) {
        return root("/usr/bin/python3 -ES /simulation/files.py \"$1\"", path)
                .lines()
                .toList();
    }

    /** The values of an attribute in Open Directory, as one line. */
    String attribute(String record, String key) {
        return root("dscl . -read \"$1\" \"$2\"", record, key).replaceFirst("^\\S*" + key + ":\\s+", "");
    }

    boolean hasRecord(String record) {
        return enter(Command.of("dscl", ".", "-read", record)).run().status() == 0;
    }

    /** Strikes every call whose words match the pattern. */
    void inject(Fault fault, String pattern) {
        inject(fault, pattern, 0, Integer.MAX_VALUE);
    }

    /** Lets some matching calls pass, and strikes a number of those that follow. */
    void inject(Fault fault, String pattern, int after, int times) {
        String line = "%s %d %d %s".formatted(fault.name().toLowerCase(Locale.ROOT), after, times, pattern);
        root("umask 0; printf '%s\\n' \"$2\" >>\"$1\"", STATE + "faults", line);
    }

    void clearFaults() {
        root("rm -f \"$1\"", STATE + "faults");
    }

    /** Every call of a stand-in so far. */
    List<String> calls() {
        return log("calls");
    }

    /** The calls that a fault struck. */
    List<String> struck() {
        return log("struck");
    }

    /** What sandbox-exec was last given. */
    String profile() {
        return read(STATE + "profile");
    }

    /** Its parameters, as in {@code KEY=VALUE}. */
    List<String> parameters() {
        return log("parameters");
    }

    /** Ends the Mac with all its processes and files. */
    @Override
    public void close() {
        try {
            assertThat(log("unsupported")).as("calls that no stand-in knows").isEmpty();
        } finally {
            namespace.close();
        }
    }

    private List<String> log(String name) {
        return root("[ ! -e \"$1\" ] || cat \"$1\"", STATE + name).lines().toList();
    }
}
