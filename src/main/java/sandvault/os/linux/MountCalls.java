package sandvault.os.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.NativeFunctions;

/**
 * Linux's descriptor-based mount calls, whose numbers are the same on x86-64 and arm64. Every pointer that they are
 * given belongs to this object's arena, and closing this object closes every descriptor.
 */
public final class MountCalls implements AutoCloseable {
    private static final int OPEN_TREE = 428;
    private static final int MOVE_MOUNT = 429;
    private static final int OPENAT2 = 437;
    private static final int MOUNT_SETATTR = 442;
    private static final long AT_FDCWD = -100;
    private static final long AT_EMPTY_PATH = 0x1000;
    private static final long O_CLOEXEC = 0x80000;
    private static final long O_PATH = 0x200000;
    private static final long RESOLVE_NO_SYMLINKS = 4;
    private static final long OPEN_TREE_CLONE = 1;
    private static final long MOVE_MOUNT_F_EMPTY_PATH = 4;
    private static final long ATTR_NOSUID_NODEV_IDMAP = 0x2 | 0x4 | 0x100000;
    private static final long ATTR_READ_ONLY = 0x1;
    private static final long MS_PRIVATE = 1 << 18;

    /** A call that the kernel refused. */
    public static final class Refused extends Exception {
        Refused(String call, String reason) {
            super(call + ": " + reason);
        }
    }

    private final Arena arena = Arena.ofConfined();
    private final List<Integer> descriptors = new ArrayList<>();

    /** Opens a path with O_PATH, following no symlink in any of its components. */
    public int pin(Path path) throws Refused {
        return open(path, O_PATH, RESOLVE_NO_SYMLINKS);
    }

    public int userNamespaceOf(long pid) throws Refused {
        return open(Path.of("/proc/" + pid + "/ns/user"), 0, 0);
    }

    /** Mounts the pinned folder at the target, with ids translated as in the user namespace. */
    public void mountMapped(int folder, int userNamespace, Path target, boolean readOnly) throws Refused {
        int tree = keep(call("open_tree", OPEN_TREE, folder, text(""), OPEN_TREE_CLONE | O_CLOEXEC | AT_EMPTY_PATH));
        long attributes =
                struct(ATTR_NOSUID_NODEV_IDMAP | (readOnly ? ATTR_READ_ONLY : 0), 0, MS_PRIVATE, userNamespace);
        call("mount_setattr", MOUNT_SETATTR, tree, text(""), AT_EMPTY_PATH, attributes, 4L * Long.BYTES);
        call("move_mount", MOVE_MOUNT, tree, text(""), AT_FDCWD, text(target.toString()), MOVE_MOUNT_F_EMPTY_PATH);
    }

    @Override
    public void close() {
        descriptors.forEach(NativeFunctions::close);
        arena.close();
    }

    private int open(Path path, long flags, long resolve) throws Refused {
        long how = struct(flags | O_CLOEXEC, 0, resolve);
        return keep(call("openat2", OPENAT2, AT_FDCWD, text(path.toString()), how, 3L * Long.BYTES));
    }

    private int keep(long descriptor) {
        descriptors.add((int) descriptor);
        return (int) descriptor;
    }

    private long text(String text) {
        return arena.allocateFrom(text).address();
    }

    private long struct(long... fields) {
        return arena.allocateFrom(JAVA_LONG, fields).address();
    }

    private static long call(String name, long number, long... arguments) throws Refused {
        long result = SystemCalls.call(number, arguments);
        if (result < 0) {
            throw new Refused(name, NativeFunctions.describe((int) -result));
        }
        return result;
    }
}
