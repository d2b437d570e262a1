package sandvault.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** A few functions that every C library has. The caller is responsible for any pointer among the arguments. */
@SuppressWarnings("restricted")
public final class NativeFunctions {
    private static final long HIGHEST_LIMIT = 10_240;

    /** Two file descriptors, which the caller closes. */
    public record Pipe(int readingEnd, int writingEnd) {}

    private NativeFunctions() {}

    /** Raises a soft limit to the hard limit, but no higher than macOS accepts for open files. */
    public static void raiseLimit(int resource) {
        var signature = FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS);
        try (var arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            invoke(function("getrlimit", signature), List.of(resource, limits));
            long hard = limits.getAtIndex(JAVA_LONG, 1);
            long wanted = hard < 0 ? HIGHEST_LIMIT : Math.min(hard, HIGHEST_LIMIT);
            if (limits.getAtIndex(JAVA_LONG, 0) < wanted) {
                limits.setAtIndex(JAVA_LONG, 0, wanted);
                invoke(function("setrlimit", signature), List.of(resource, limits));
            }
        }
    }

    public static String describe(int error) {
        var text =
                (MemorySegment) invoke(function("strerror", FunctionDescriptor.of(ADDRESS, JAVA_INT)), List.of(error));
        // strerror ends its text with a NUL, which is where reading stops.
        return text.reinterpret(Integer.MAX_VALUE).getString(0);
    }

    public static Pipe pipe() throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            if ((int) invoke(function("pipe", FunctionDescriptor.of(JAVA_INT, ADDRESS)), List.of(ends)) != 0) {
                throw new IOException("cannot make a pipe, as too many files are open");
            }
            return new Pipe(ends.getAtIndex(JAVA_INT, 0), ends.getAtIndex(JAVA_INT, 1));
        }
    }

    public static void close(int descriptor) {
        invoke(function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT)), List.of(descriptor));
    }

    public static MethodHandle function(String name, FunctionDescriptor signature, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
    }

    public static Object invoke(MethodHandle function, List<?> arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("a native function was called with the wrong types", e);
        }
    }
}
