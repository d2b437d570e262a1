package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import sandvault.platform.linux.Seccomp.Architecture;
import sandvault.platform.linux.Seccomp.Kind;

/** Interprets the filter, since a machine can run only its own processor's. */
class SeccompTest {
    private static final int O_CREAT = 0x40;
    private static final int NOTIFY_LISTENER = 0x7fc00000;

    @ParameterizedTest
    @CsvSource(textBlock = """
            # call,              x86, arm, 2nd,    3rd,   4th,   errno, errno for root
            read,                0,   63,  0,      0,     0,     0,     0
            ioctl TIOCSTI,       16,  29,  0x5412, 0,     0,     1,     1
            ioctl TIOCGWINSZ,    16,  29,  0x5413, 0,     0,     0,     0
            fchmod set-uid,      91,  52,  04755,  0,     0,     1,     1
            fchmodat set-gid,    268, 53,  0,      02755, 0,     0,     1
            openat set-uid,      257, 56,  0,      0x41,  04755, 1,     1
            openat to read,      257, 56,  0,      0,     04755, 0,     0
            setxattr,            188, 5,   0,      0,     0,     0,     95
            io_uring_setup,      425, 425, 0,      0,     0,     38,    38
            keyctl,              250, 219, 0,      0,     0,     1,     1
            bpf,                 321, 280, 0,      0,     0,     1,     1
            openat2,             437, 437, 0,      0,     0,     0,     0
            ptrace,              101, 117, 0,      0,     0,     0,     0
            """)
    void bothProcessorsGetTheSameVerdict(
            String call, int x86, int arm, long second, long third, long fourth, int errno, int errnoForRoot) {
        for (Architecture processor : Architecture.values()) {
            int number = processor == Architecture.X86_64 ? x86 : arm;
            long[] arguments = {0, second, third, fourth};

            assertThat(errno(Seccomp.filter(processor, false, Kind.USUAL), processor.audit, number, arguments))
                    .as("%s on %s", call, processor)
                    .isEqualTo(errno);
            assertThat(errno(Seccomp.filter(processor, true, Kind.STRICT), processor.audit, number, arguments))
                    .as("%s on %s for root", call, processor)
                    .isEqualTo(errnoForRoot);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # call,                   x86, arm, 1st,        2nd,        errno
            unshare mounts,           272, 97,  0x10020000, 0,          1
            unshare user and network, 272, 97,  0x50000000, 0,          0
            clone mounts,             56,  220, 0x10020011, 0,          1
            clone as Chromium does,   56,  220, 0x70000011, 0,          0
            clone3,                   435, 435, 0,          0,          38
            setns mounts,             308, 268, 3,          0x20000,    1
            setns any kind,           308, 268, 3,          0,          1
            setns network,            308, 268, 3,          0x40000000, 0
            open_tree,                428, 428, 0,          0,          1
            open_tree_attr,           467, 467, 0,          0,          1
            fsmount,                  432, 432, 0,          0,          1
            """)
    void onlyTheStrictFilterRefusesMountNamespaces(String call, int x86, int arm, long first, long second, int errno) {
        for (Architecture processor : Architecture.values()) {
            int number = processor == Architecture.X86_64 ? x86 : arm;

            assertThat(errno(Seccomp.filter(processor, false, Kind.STRICT), processor.audit, number, first, second))
                    .as("%s on %s", call, processor)
                    .isEqualTo(errno);
            assertThat(errno(Seccomp.filter(processor, false, Kind.USUAL), processor.audit, number, first, second))
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(Architecture.class)
    void theFilterForContainersStopsExactlyTheCallsThatItsHelperCanChange(Architecture processor) {
        byte[] filter = Seccomp.filter(processor, false, Kind.CONTAINERS);
        var stopped = new TreeMap<Integer, Integer>();
        for (int number = 0; number < 500; number++) {
            for (int position = 0; position < 4; position++) {
                long[] arguments = {O_CREAT, O_CREAT, O_CREAT, O_CREAT};
                arguments[position] = 04000;
                if (verdict(filter, processor.audit, number, arguments) == NOTIFY_LISTENER) {
                    stopped.put(number, position);
                }
            }
        }

        assertThat(stopped).hasSizeGreaterThan(4).isEqualTo(Seccomp.modeArguments(processor));
    }

    @ParameterizedTest
    @CsvSource({"X86_64, 317", "ARM64, 277"})
    void aContainerCanAddAFilterButNoListener(Architecture processor, int seccomp) {
        byte[] filter = Seccomp.filter(processor, false, Kind.CONTAINERS);

        assertThat(errno(filter, processor.audit, seccomp, 1, 0)).isZero();
        assertThat(errno(filter, processor.audit, seccomp, 1, 8)).isEqualTo(1);
    }

    @Test
    void anotherProcessorsCallsDoNotExist() {
        assertThat(errno(Seccomp.filter(Architecture.ARM64, false, Kind.USUAL), Architecture.X86_64.audit, 0))
                .isEqualTo(38);
    }

    private static int errno(byte[] filter, int audit, int number, long... arguments) {
        return verdict(filter, audit, number, arguments) & 0xffff;
    }

    private static int verdict(byte[] filter, int audit, int number, long... arguments) {
        ByteBuffer data = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
        data.putInt(number).putInt(audit).putLong(0).asLongBuffer().put(arguments);
        ByteBuffer code = ByteBuffer.wrap(filter).order(ByteOrder.LITTLE_ENDIAN);
        int accumulator = 0;
        for (int at = 0; ; at += 8) {
            int value = code.getInt(at + 4);
            short operation = code.getShort(at);
            if (operation == 0x06) {
                return value;
            }
            if (operation == 0x20) {
                accumulator = data.getInt(value);
                continue;
            }
            boolean holds = switch (operation) {
                case 0x15 -> accumulator == value;
                case 0x35 -> Integer.compareUnsigned(accumulator, value) >= 0;
                case 0x45 -> (accumulator & value) != 0;
                default -> throw new AssertionError("unknown operation " + operation);
            };
            at += 8 * Byte.toUnsignedInt(code.get(at + (holds ? 2 : 3)));
        }
    }
}
