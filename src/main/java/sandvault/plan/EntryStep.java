package sandvault.plan;

import java.nio.file.Path;
import java.util.List;

/** What {@code libexec/enter} or {@code enter-macos} does as the account, before the sandbox is on. */
public sealed interface EntryStep extends Step {
    /** Linux: how to start bubblewrap. The program may be a script that becomes it. */
    record UseBubblewrap(Path seccompFilter, Path env, Path program) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("bubblewrap", seccompFilter, env, program);
        }
    }

    /** Linux: further arguments for bubblewrap, whose order matters. */
    record BubblewrapOptions(List<String> options) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("bubblewrap-options", options);
        }
    }

    /** Linux: gives the session a copy of a system file that the account owns. */
    record CopyFile(Path file) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("copy-file", file);
        }
    }

    /** Linux: mounts the session's terminal there, in the cases where bubblewrap does not. */
    record BindTerminal(Path target) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("bind-terminal", target);
        }
    }

    /**
     * Linux: covers a hidden path again whenever the host replaces it.
     *
     * @param view the id-mapped mount that supplies the top folder
     * @param below the hidden path, from the top
     * @param shown what a session reads in a hidden file
     */
    record KeepHidden(Path view, Path top, Path below, String shown) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("keep-hidden", view, top, below, shown);
        }
    }

    /** Linux: maps that many of the account's subordinate ids into the sandbox, each to itself. */
    record MapSubordinateIds(long firstUid, long firstGid, long count) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("map-subordinate-ids", firstUid, firstGid, count);
        }
    }

    /** Linux: like {@link WrapInit}, for a program that installs the seccomp filter in bubblewrap's place. */
    record FilterInInit(List<String> command) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("filter-in-init", command);
        }
    }

    /** Linux: a program that runs first inside the sandbox, and becomes process 1. */
    record WrapInit(List<String> command) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("wrap-init", command);
        }
    }

    /** Linux: refuses to start unless this id-mapped mount is in place. */
    record RequireView(Path view) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("require-view", view);
        }
    }

    /** Linux: refuses to start unless the script runs in that cgroup, and each of these files of it sets a cap. */
    record RequireCgroup(Path cgroup, List<String> files) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("require-cgroup", cgroup, files);
        }
    }

    /** Linux: ends the session after that many seconds, for the case that its program has had the supervisor suspended. */
    record EndAfter(long seconds) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("end-after", seconds);
        }
    }

    /** macOS: the command that applies the profile, which is empty with {@code -x}. */
    record UseSeatbelt(Path home, Path temporaryFolder, List<String> command) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("seatbelt", home, temporaryFolder, command);
        }
    }

    /** For a plain SSH login, which has no supervisor to write the files of its session directory. */
    record DescribeLogin(String description, String policy) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("describe-login", description, policy);
        }
    }

    /** Signals processes of the account, which the host user may not, and starts no session. */
    record SendSignal(String signal, List<Long> processIds) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("send-signal", signal, processIds);
        }
    }

    /** Prints the reason and starts no session. */
    record Refuse(String reason) implements EntryStep {
        @Override
        public List<?> words() {
            return List.of("refuse", reason);
        }
    }
}
