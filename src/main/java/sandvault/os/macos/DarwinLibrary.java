package sandvault.os.macos;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sandvault.os.CLibrary;
import sandvault.os.Handle;

/** The constants and layouts of macOS on both processors. */
@SuppressWarnings("restricted")
public final class DarwinLibrary extends CLibrary {
    private static final Flags FLAGS = new Flags(0x100, 0x100000, 0x20004, 0, 0x20, 0x80);
    private static final Function FSTAT = withWideInodes("fstat");
    private static final Function FSTATAT = withWideInodes("fstatat");
    private static final Function FDOPENDIR = withWideInodes("fdopendir");
    private static final Function READDIR = withWideInodes("readdir");
    private static final Function CLOSEDIR = Function.named("closedir");
    private static final Function FCLONEFILEAT = Function.named("fclonefileat");
    private static final long CREATE_NEW = 0xa01;

    /** On Apple silicon the mode, which is a variadic argument, is passed on the stack. */
    private static final MethodHandle OPEN_WITH_MODE =
            LINKER.downcallHandle(SHAPE, Linker.Option.captureCallState("errno"), Linker.Option.firstVariadicArg(3));

    @Override
    protected Flags flags() {
        return FLAGS;
    }

    @Override
    protected int create(int folder, String name) {
        try {
            int result = (int) (long) OPEN_WITH_MODE.invokeExact(
                    OPENAT.address(), state, (long) folder, text(0, name), CREATE_NEW, 0600L, 0L);
            return result < 0 ? -error() : result;
        } catch (Throwable missing) {
            throw new IllegalStateException("the C library has no openat", missing);
        }
    }

    @Override
    protected Handle.@Nullable Status status(int descriptor, String name) {
        int result = name.isEmpty()
                ? call(FSTAT, descriptor, scratch.address(), 0, 0, 0)
                : call(FSTATAT, descriptor, text(0, name), scratch.address(), FLAGS.atNoFollow(), 0);
        return result < 0 ? null : statusAt(4, 6, 8, 96, 48, 64);
    }

    @Override
    protected int list(int folder, List<String> names, @Nullable StringBuilder types) {
        // Closing the stream closes its descriptor, so it gets one of its own.
        int own = call(OPENAT, folder, text(0, "."), FLAGS.folder(), 0, 0);
        long stream = own < 0 ? 0 : pointer(FDOPENDIR, own, 0, 0, 0, 0);
        if (stream == 0) {
            return -error();
        }
        for (long entry; (entry = pointer(READDIR, stream, 0, 0, 0, 0)) != 0; ) {
            MemorySegment fields = MemorySegment.ofAddress(entry).reinterpret(Short.MAX_VALUE);
            names.add(new String(fields.asSlice(21, fields.get(JAVA_SHORT, 18)).toArray(JAVA_BYTE), ISO_8859_1));
            if (types != null) {
                types.append((char) fields.get(JAVA_BYTE, 20));
            }
        }
        return call(CLOSEDIR, stream, 0, 0, 0, 0);
    }

    @Override
    protected boolean makeReflink(int original, int folder, String name) {
        return call(FCLONEFILEAT, original, folder, text(0, name), 0, 0) == 0;
    }

    @Override
    protected boolean keepsBirthTime(Path path) {
        return true;
    }

    /** macOS has no call that tells whether a file is mapped for writing, so the timestamps have to be trusted. */
    @Override
    protected boolean timesShowLaterWrites(int file) {
        return true;
    }

    /** Finds the 64-bit inode variant of a function. On Intel Macs the plain name has an older struct layout. */
    private static Function withWideInodes(String name) {
        return Function.named(LINKER.defaultLookup().find(name + "$INODE64").isPresent() ? name + "$INODE64" : name);
    }
}
