package sandvault.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sandvault.os.linux.LinuxLibrary;
import sandvault.os.macos.DarwinLibrary;

/**
 * Calls the C library's functions that take a folder's file descriptor, such as openat. A subclass has one system's
 * constants and layouts. One instance serves one thread, and owns the memory that its calls use.
 */
@SuppressWarnings("restricted")
public abstract class CLibrary {
    static final int NO_ENTRY = 2;
    static final int DENIED = 13;
    static final int NO_FOLDER = 20;

    /** Integers and pointers are all passed in registers, so one signature fits every function. */
    protected static final FunctionDescriptor SHAPE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    protected static final Linker LINKER = Linker.nativeLinker();
    protected static final Function OPENAT = Function.named("openat");
    protected static final Function CLOSE = Function.named("close");
    protected static final Function UNLINKAT = Function.named("unlinkat");
    protected static final Function FSYNC = Function.named("fsync");
    static final Function READ = Function.named("read");
    static final Function PWRITE = Function.named("pwrite");
    static final Function LSEEK = Function.named("lseek");
    static final Function FTRUNCATE = Function.named("ftruncate");
    static final Function READLINKAT = Function.named("readlinkat");
    static final Function MKDIRAT = Function.named("mkdirat");
    static final Function SYMLINKAT = Function.named("symlinkat");
    static final Function RENAMEAT = Function.named("renameat");
    static final Function FCHMOD = Function.named("fchmod");
    static final Function FCHMODAT = Function.named("fchmodat");

    private static final int INTERRUPTED = 4;
    private static final int MAX_NAME = 4096;
    private static final boolean DARWIN = LINKER.defaultLookup().find("__error").isPresent();
    private static final MethodHandle CALL = LINKER.downcallHandle(SHAPE, Linker.Option.captureCallState("errno"));

    /** The address is null where the library lacks the function. */
    protected record Function(String name, MemorySegment address) {
        public static Function named(String name) {
            return new Function(name, LINKER.defaultLookup().find(name).orElse(MemorySegment.NULL));
        }
    }

    /**
     * The values of O_NOFOLLOW and its like.
     *
     * @param noWait makes a named pipe open at once, and keeps a terminal from becoming the controlling terminal
     * @param pass opens a folder only to reach its entries, as O_PATH does
     */
    public record Flags(int noFollow, int folder, int noWait, int pass, int atNoFollow, int atFolder) {}

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment texts = arena.allocate(2L * MAX_NAME);
    private final ByteBuffer textBytes = texts.asByteBuffer();

    /** Receives errno. */
    protected final MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());

    /** A buffer that receives the data that a call returns. */
    protected final MemorySegment scratch = arena.allocate(1 << 16, 8);

    protected final ByteBuffer results = scratch.asByteBuffer().order(ByteOrder.nativeOrder());

    private final LongBuffer resultWords = results.asLongBuffer();
    private final long[] words = new long[16];

    /** Chooses by the C library that is loaded, because its struct layouts are the ones that must match. */
    static CLibrary load() {
        return DARWIN ? new DarwinLibrary() : new LinuxLibrary();
    }

    protected abstract Flags flags();

    /** Opens a new file for writing, and returns its descriptor or the negated errno. */
    protected abstract int create(int folder, String name);

    /**
     * Returns the status of a name in a folder, or of the descriptor itself if the name is empty. Returns null on
     * failure, and {@link #error} then gives the errno.
     */
    protected abstract Handle.@Nullable Status status(int descriptor, String name);

    /**
     * Adds the names in a folder that has just been opened, and returns 0 or the negated errno.
     *
     * @param types gets the {@code d_type} of each name
     */
    protected abstract int list(int folder, List<String> names, @Nullable StringBuilder types);

    /** Makes a reflink of an open file. Returns false where the file system cannot. */
    protected abstract boolean makeReflink(int original, int folder, String name);

    protected abstract boolean keepsBirthTime(Path path);

    /** Tells whether every later write will update the file's timestamps. The file must be open for reading. */
    protected abstract boolean timesShowLaterWrites(int file);

    /** Returns the result, or the negated errno. */
    protected final int call(Function function, long a, long b, long c, long d, long e) {
        int result;
        do {
            result = (int) pointer(function, a, b, c, d, e);
        } while (result < 0 && error() == INTERRUPTED && !function.name().equals(CLOSE.name()));
        return result < 0 ? -error() : result;
    }

    protected final long pointer(Function function, long a, long b, long c, long d, long e) {
        try {
            return (long) CALL.invokeExact(function.address(), state, a, b, c, d, e);
        } catch (Throwable missing) {
            throw new IllegalStateException("the C library has no " + function.name(), missing);
        }
    }

    /** Copies a name, with one byte for each character, into buffer 0 or 1 and returns its address. */
    protected final long text(int place, String name) {
        if (name.length() >= MAX_NAME) {
            throw new IllegalArgumentException("a name is longer than any file system takes");
        }
        textBytes.put(place * MAX_NAME, name.concat("\0").getBytes(ISO_8859_1));
        return texts.address() + (long) place * MAX_NAME;
    }

    protected final String result(int offset, int length) {
        byte[] bytes = new byte[length];
        results.get(offset, bytes);
        return new String(bytes, ISO_8859_1);
    }

    protected final int error() {
        return state.get(JAVA_INT, 0);
    }

    /** Reads the fields at these offsets of what a call returned. The count of 512-byte blocks follows the size. */
    protected final Handle.Status statusAt(int mode, int links, int inode, int size, int modified, int changed) {
        // One copy, since a scan is mostly interpreted, where each read of native memory takes a dozen calls.
        resultWords.get(0, words);
        return new Handle.Status(
                (char) fieldAt(mode),
                (char) fieldAt(links),
                fieldAt(inode),
                fieldAt(size),
                fieldAt(size + Long.BYTES) * 512,
                nanos(modified),
                nanos(changed));
    }

    /** Every supported processor is little-endian, so a narrower field is in the low bits. */
    private long fieldAt(int offset) {
        return words[offset / Long.BYTES] >>> (offset % Long.BYTES * Byte.SIZE);
    }

    private long nanos(int offset) {
        return fieldAt(offset) * 1_000_000_000L + (int) fieldAt(offset + 8);
    }
}
