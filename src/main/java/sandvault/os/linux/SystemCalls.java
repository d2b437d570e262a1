package sandvault.os.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sandvault.os.NativeFunctions;

/** Linux's system calls by number. The caller is responsible for any pointer among the arguments. */
public final class SystemCalls {
    private static final MethodHandle SYSCALL = NativeFunctions.function(
            "syscall",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1),
            Linker.Option.captureCallState("errno"));

    private SystemCalls() {}

    /** Returns the result, or the negated errno. */
    public static long call(long number, long... arguments) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            var all = new ArrayList<Object>(List.of(state, number));
            Arrays.stream(Arrays.copyOf(arguments, 5)).forEach(all::add);
            long result = (long) NativeFunctions.invoke(SYSCALL, all);
            return result < 0 ? -state.get(JAVA_INT, 0) : result;
        }
    }
}
