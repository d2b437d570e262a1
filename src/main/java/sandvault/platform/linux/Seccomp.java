package sandvault.platform.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sandvault.os.Failure;
import sandvault.platform.RefusedCall;

/** Compiles the session's system-call filter to classic BPF. A pure function. */
public final class Seccomp {
    public enum Architecture {
        X86_64(0xc000003e),
        ARM64(0xc00000b7);

        final int audit;

        Architecture(int audit) {
            this.audit = audit;
        }

        public static Architecture current() {
            String name = System.getProperty("os.arch");
            return switch (name) {
                case "amd64" -> X86_64;
                case "aarch64" -> ARM64;
                default -> throw new Failure("SandVault has system-call filters for x86-64 and arm64, not " + name);
            };
        }
    }

    public enum Kind {
        USUAL,
        /** Refuses mount namespaces. */
        STRICT,
        /**
         * Hardly an image could be unpacked if a mode with the set-uid bit were refused. So this stops such a call, and
         * guest/containers/init.pl has it made again without the bit.
         */
        CONTAINERS
    }

    /** A system call's numbers. arm64 lacks the older calls. */
    private record Call(int x86, int arm) {}

    private record Instruction(int code, int ifTrue, int ifFalse, int value) {}

    private static final int ABSENT = -1;
    private static final Call IOCTL = new Call(16, 29);
    private static final Call SOCKET = new Call(41, 198);
    private static final Call OPEN = new Call(2, ABSENT);
    private static final Call OPENAT = new Call(257, 56);
    private static final Call UNSHARE = new Call(272, 97);
    private static final Call CLONE = new Call(56, 220);
    private static final Call CLONE3 = new Call(435, 435);
    private static final Call SETNS = new Call(308, 268);
    private static final Call BPF = new Call(321, 280);
    private static final Call SECCOMP = new Call(317, 277);
    /** chmod, fchmod, creat and mknod. */
    private static final List<Call> MODE_SECOND =
            List.of(new Call(90, ABSENT), new Call(91, 52), new Call(85, ABSENT), new Call(133, ABSENT));
    /** fchmodat, fchmodat2 and mknodat. */
    private static final List<Call> MODE_THIRD = List.of(new Call(268, 53), new Call(452, 452), new Call(259, 33));
    /** io_uring_setup, io_uring_enter and io_uring_register. */
    private static final List<Call> IO_URING = List.of(new Call(425, 425), new Call(426, 426), new Call(427, 427));
    /** add_key, request_key and keyctl. */
    private static final List<Call> KEYRINGS = List.of(new Call(248, 217), new Call(249, 218), new Call(250, 219));
    /** setxattr, lsetxattr, fsetxattr and setxattrat. */
    private static final List<Call> SETXATTR =
            List.of(new Call(188, 5), new Call(189, 6), new Call(190, 7), new Call(463, 463));
    /** open_tree, open_tree_attr and fsmount, which recent kernels let return a new mount namespace. */
    private static final List<Call> DETACHED_MOUNTS =
            List.of(new Call(428, 428), new Call(467, 467), new Call(432, 432));

    private static final int EPERM = 1;
    private static final int ENOSYS = 38;
    private static final int ENOTSUP = 95;
    private static final int EAFNOSUPPORT = 97;
    private static final int TIOCSTI = 0x5412;
    private static final int TIOCLINUX = 0x541c;
    private static final int AF_VSOCK = 40;
    private static final int O_CREAT_OR_TMPFILE = 0x40 | 0x400000;
    private static final int CLONE_NEWNS = 0x20000;
    private static final int CLONE_FS = 0x200;
    private static final int CLONE_VFORK = 0x4000;
    private static final int NEW_LISTENER = 8;
    private static final int X32_CALLS = 0x40000000;

    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_AT_LEAST = 0x35;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;
    private static final Instruction ALLOW = new Instruction(RETURN, 0, 0, 0x7fff0000);
    private static final Instruction NOTIFY_LISTENER = new Instruction(RETURN, 0, 0, 0x7fc00000);

    private final Architecture architecture;
    private final List<Instruction> program = new ArrayList<>();

    private Seccomp(Architecture architecture) {
        this.architecture = architecture;
    }

    /** What a session creates in the workspace is the host user's on disk, so it must carry no privilege. */
    public static byte[] filter(Architecture architecture, boolean hostIsRoot, Kind kind) {
        var filter = new Seccomp(architecture);
        filter.refuseForeignCalls();
        filter.on(
                IOCTL, argument(1), test(IF_EQUAL, TIOCSTI, 1, 0), test(IF_EQUAL, TIOCLINUX, 0, 1), fail(EPERM), ALLOW);
        filter.on(SOCKET, argument(0), test(IF_EQUAL, AF_VSOCK, 0, 1), fail(EAFNOSUPPORT), ALLOW);
        filter.on(BPF, fail(EPERM));
        KEYRINGS.forEach(call -> filter.on(call, fail(keyringError(kind))));
        // io_uring would bypass the checks below. ENOSYS makes programs fall back on the older calls.
        IO_URING.forEach(call -> filter.on(call, fail(ENOSYS)));
        if (kind == Kind.STRICT) {
            filter.refuseMountNamespaces();
        }
        if (kind == Kind.CONTAINERS) {
            // The listener of a later filter would get the stopped calls, and could let them through.
            filter.on(SECCOMP, argument(1), test(IF_ANY_BIT, NEW_LISTENER, 0, 1), fail(EPERM), ALLOW);
        }

        // openat2 passes, though a filter cannot read its mode: it makes only an empty file, and the kernel clears
        // both bits as soon as that gets content. docs/security.md describes what overlayfs can do with such a file.
        Instruction ifPrivileged = test(IF_ANY_BIT, forbiddenModeBits(hostIsRoot), 0, 1);
        Instruction stop = kind == Kind.CONTAINERS ? NOTIFY_LISTENER : fail(EPERM);
        Instruction ifCreating = test(IF_ANY_BIT, O_CREAT_OR_TMPFILE, 0, 3);
        MODE_SECOND.forEach(call -> filter.on(call, argument(1), ifPrivileged, stop, ALLOW));
        MODE_THIRD.forEach(call -> filter.on(call, argument(2), ifPrivileged, stop, ALLOW));
        filter.on(OPEN, argument(1), ifCreating, argument(2), ifPrivileged, stop, ALLOW);
        filter.on(OPENAT, argument(2), ifCreating, argument(3), ifPrivileged, stop, ALLOW);
        if (hostIsRoot) {
            // From a nested user namespace these could write real file capabilities.
            SETXATTR.forEach(call -> filter.on(call, fail(ENOTSUP)));
        }
        filter.program.add(ALLOW);
        return filter.bytes();
    }

    /** crun goes on without a keyring only if the kernel seems to have none, and a build through the API always asks for one. */
    private static int keyringError(Kind kind) {
        return kind == Kind.CONTAINERS ? ENOSYS : EPERM;
    }

    /** git and `cp -a` need set-gid on folders, so it stays unless the group is root's. */
    static int forbiddenModeBits(boolean hostIsRoot) {
        return hostIsRoot ? 06000 : 04000;
    }

    /** The number of each call that takes a mode, with the index of that argument. */
    static Map<Integer, Integer> modeArguments(Architecture architecture) {
        var filter = new Seccomp(architecture);
        var indexes = new TreeMap<>(Map.of(filter.number(OPEN), 2, filter.number(OPENAT), 3));
        for (Call call : MODE_SECOND) {
            indexes.put(filter.number(call), 1);
        }
        for (Call call : MODE_THIRD) {
            indexes.put(filter.number(call), 2);
        }
        indexes.remove(ABSENT);
        return indexes;
    }

    /** One call of each kind that the filter refuses, with arguments that the kernel would refuse too. */
    static List<RefusedCall> samples(Architecture architecture, boolean hostIsRoot, Kind kind) {
        var filter = new Seccomp(architecture);
        var samples = new ArrayList<>(List.of(
                filter.sample("type into a terminal", EPERM, IOCTL, -1L, (long) TIOCSTI),
                kind == Kind.CONTAINERS
                        ? filter.sample(
                                "take over the calls that the filter stops", EPERM, SECCOMP, -1L, (long) NEW_LISTENER)
                        : filter.sample("make a set-uid file", EPERM, MODE_SECOND.get(1), -1L, 04000L),
                filter.sample("use io_uring", ENOSYS, IO_URING.getFirst(), 0L),
                filter.sample("use keyrings", keyringError(kind), KEYRINGS.getLast(), -1L),
                filter.sample("use bpf", EPERM, BPF, -1L),
                filter.sample("use vsock", EAFNOSUPPORT, SOCKET, (long) AF_VSOCK, -1L)));
        if (hostIsRoot && kind != Kind.CONTAINERS) {
            samples.add(filter.sample("make a set-gid file", EPERM, MODE_SECOND.get(1), -1L, 02000L));
        }
        if (hostIsRoot) {
            samples.add(filter.sample("give a file capabilities", ENOTSUP, SETXATTR.get(2), -1L));
        }
        if (kind == Kind.STRICT) {
            samples.add(filter.sample("unshare its mounts", EPERM, UNSHARE, (long) (CLONE_NEWNS | CLONE_VFORK)));
            samples.add(filter.sample("clone a mount namespace", EPERM, CLONE, (long) (CLONE_NEWNS | CLONE_FS)));
            samples.add(filter.sample("use clone3", ENOSYS, CLONE3, 0L));
            samples.add(filter.sample("join a mount namespace", EPERM, SETNS, -1L, (long) CLONE_NEWNS));
        }
        return samples;
    }

    private RefusedCall sample(String claim, int error, Call call, Long... arguments) {
        return new RefusedCall(claim, error, number(call), List.of(arguments));
    }

    private int number(Call call) {
        return architecture == Architecture.X86_64 ? call.x86() : call.arm();
    }

    /** Other calling conventions have other numbers, which nothing here would recognise. */
    private void refuseForeignCalls() {
        program.addAll(List.of(load(4), test(IF_EQUAL, architecture.audit, 1, 0), fail(ENOSYS)));
        program.addAll(List.of(load(0), test(IF_AT_LEAST, X32_CALLS, 0, 1), fail(ENOSYS)));
    }

    /** Other namespaces stay allowed, as Chromium's own sandbox needs them. */
    private void refuseMountNamespaces() {
        Instruction ifMounts = test(IF_ANY_BIT, CLONE_NEWNS, 0, 1);
        on(UNSHARE, argument(0), ifMounts, fail(EPERM), ALLOW);
        on(CLONE, argument(0), ifMounts, fail(EPERM), ALLOW);
        // clone3's flags lie in memory, which a filter cannot read. ENOSYS makes programs fall back on clone.
        on(CLONE3, fail(ENOSYS));
        // With 0 for the kind, setns joins whatever namespace the descriptor names.
        on(SETNS, argument(1), test(IF_EQUAL, 0, 1, 0), ifMounts, fail(EPERM), ALLOW);
        DETACHED_MOUNTS.forEach(call -> on(call, fail(EPERM)));
    }

    /** The steps must end in a verdict, since they overwrite the call's number. */
    private void on(Call call, Instruction... steps) {
        int number = number(call);
        if (number != ABSENT) {
            program.add(test(IF_EQUAL, number, 0, steps.length));
            program.addAll(List.of(steps));
        }
    }

    private byte[] bytes() {
        var bytes = ByteBuffer.allocate(program.size() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (Instruction step : program) {
            bytes.putShort((short) step.code())
                    .put((byte) step.ifTrue())
                    .put((byte) step.ifFalse())
                    .putInt(step.value());
        }
        return bytes.array();
    }

    /** Loads only the low 32 bits, which are all that the kernel reads of these arguments. */
    private static Instruction argument(int index) {
        return load(16 + 8 * index);
    }

    private static Instruction load(int offset) {
        return new Instruction(LOAD, 0, 0, offset);
    }

    private static Instruction test(int code, int value, int skipIfTrue, int skipIfFalse) {
        return new Instruction(code, skipIfTrue, skipIfFalse, value);
    }

    private static Instruction fail(int errno) {
        return new Instruction(RETURN, 0, 0, 0x00050000 | errno);
    }
}
