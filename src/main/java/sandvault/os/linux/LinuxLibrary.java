package sandvault.os.linux;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sandvault.os.CLibrary;
import sandvault.os.Handle;

/** The constants and layouts of Linux on x86-64 and arm64. */
public final class LinuxLibrary extends CLibrary {
    private static final Flags FLAGS = System.getProperty("os.arch").equals("aarch64")
            ? new Flags(0100000, 040000, 04400, 010000000, 0x100, 0x200)
            : new Flags(0400000, 0200000, 04400, 010000000, 0x100, 0x200);
    private static final Function STATX = Function.named("statx");
    private static final Function GETDENTS64 = Function.named("getdents64");
    private static final Function IOCTL = Function.named("ioctl");
    private static final Function FCNTL = Function.named("fcntl");
    private static final Function FSTATFS = Function.named("fstatfs");
    private static final int CREATE_NEW = 0301;
    private static final int AT_FDCWD = -100;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int STATX_BASIC_STATS = 0x7ff;
    private static final int STATX_BTIME = 0x800;
    private static final long FICLONE = 0x40049409L;
    private static final long FS_IOC_GETFLAGS = 0x80086601L;
    private static final long FS_IOC_SETFLAGS = 0x40086602L;
    private static final int FS_IMMUTABLE_FL = 0x10;
    private static final int F_SETSIG = 10;
    private static final int F_SETLEASE = 1024;
    private static final int F_RDLCK = 0;
    private static final int F_UNLCK = 2;
    private static final int SIGURG = 23;
    private static final int EAGAIN = 11;
    private static final int TMPFS_MAGIC = 0x01021994;
    private static final int RAMFS_MAGIC = 0x858458f6;
    private static final int OVERLAYFS_SUPER_MAGIC = 0x794c7630;

    /** Whether the file has the immutable flag, with which no one can change, rename or delete it. */
    public boolean isImmutable(Handle file) {
        return flagsCall(file, FS_IOC_GETFLAGS) && (results.getInt(0) & FS_IMMUTABLE_FL) != 0;
    }

    /**
     * Sets or clears the immutable flag, as root. Returns false where the file system has no such flag, or root may not
     * set it.
     */
    public boolean setImmutable(Handle file, boolean immutable) {
        if (!flagsCall(file, FS_IOC_GETFLAGS)) {
            return false;
        }
        int others = results.getInt(0) & ~FS_IMMUTABLE_FL;
        results.putInt(0, immutable ? others | FS_IMMUTABLE_FL : others);
        return flagsCall(file, FS_IOC_SETFLAGS);
    }

    @Override
    protected Flags flags() {
        return FLAGS;
    }

    @Override
    protected int create(int folder, String name) {
        return call(OPENAT, folder, text(0, name), CREATE_NEW, 0600, 0);
    }

    /** statx has one layout on every processor. */
    @Override
    protected Handle.@Nullable Status status(int descriptor, String name) {
        int how = FLAGS.atNoFollow() | AT_EMPTY_PATH;
        return call(STATX, descriptor, text(0, name), how, STATX_BASIC_STATS, scratch.address()) < 0
                ? null
                : statusAt(28, 16, 32, 40, 112, 96);
    }

    @Override
    protected int list(int folder, List<String> names, @Nullable StringBuilder types) {
        int count;
        while ((count = call(GETDENTS64, folder, scratch.address(), scratch.byteSize(), 0, 0)) > 0) {
            String entries = result(0, count);
            for (int at = 0; at < count; at += results.getChar(at + 16)) {
                names.add(entries.substring(at + 19, entries.indexOf(0, at + 19)));
                if (types != null) {
                    types.append(entries.charAt(at + 18));
                }
            }
        }
        return count;
    }

    @Override
    protected boolean makeReflink(int original, int folder, String name) {
        int clone = create(folder, name);
        if (clone < 0) {
            return false;
        }
        boolean cloned = call(IOCTL, clone, FICLONE, original, 0, 0) == 0;
        call(CLOSE, clone, 0, 0, 0, 0);
        if (!cloned) {
            call(UNLINKAT, folder, text(0, name), 0, 0, 0);
        }
        return cloned;
    }

    /** statx says in its first field which others it has filled in. */
    @Override
    protected boolean keepsBirthTime(Path path) {
        long name = text(0, Handle.name(path.toString()));
        return call(STATX, AT_FDCWD, name, FLAGS.atNoFollow(), STATX_BTIME, scratch.address()) == 0
                && (results.getInt(0) & STATX_BTIME) != 0;
    }

    /**
     * A write through a mapping moves the times only when it faults, which it does not on a page that is still dirty.
     * The kernel grants a read lease only on a file that nobody has open or mapped for writing. Where a lease cannot
     * tell, fsync makes the pages clean. A file system in memory lets any write through a mapping pass without a fault.
     */
    @Override
    protected boolean timesShowLaterWrites(int file) {
        int type = call(FSTATFS, file, scratch.address(), 0, 0, 0) == 0 ? results.getInt(0) : 0;
        if (type == TMPFS_MAGIC || type == RAMFS_MAGIC) {
            return false;
        }
        // On overlayfs a mapping holds the underlying file, so a lease does not see it.
        if (type != OVERLAYFS_SUPER_MAGIC) {
            // A writer that comes during the lease would otherwise end this process with SIGIO.
            call(FCNTL, file, F_SETSIG, SIGURG, 0, 0);
            int lease = call(FCNTL, file, F_SETLEASE, F_RDLCK, 0, 0);
            if (lease == 0) {
                return call(FCNTL, file, F_SETLEASE, F_UNLCK, 0, 0) == 0;
            }
            if (lease == -EAGAIN) {
                return false;
            }
        }
        return call(FSYNC, file, 0, 0, 0, 0) == 0;
    }

    private boolean flagsCall(Handle file, long request) {
        return call(IOCTL, file.descriptor(), request, scratch.address(), 0, 0) == 0;
    }
}
