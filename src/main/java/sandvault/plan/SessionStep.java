package sandvault.plan;

import java.nio.file.Path;
import java.util.List;

/** What {@code guest/session.sh} does inside the sandbox, before it becomes the program. */
public sealed interface SessionStep extends Step {
    /** Refuses to start unless the mount at the path comes from the same path below the top of its share. Both are escaped as in the mount table. */
    record RequireMount(String top, String path) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("require-mount", top, path);
        }
    }

    /**
     * Refuses to start unless the path is a mount of that source, or of any if that is empty. Both are spelled as in
     * the mount table.
     */
    record RequireMountOf(String source, String path) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("require-mount-of", source, path);
        }
    }

    record LimitProcesses(long count) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("limit-processes", count);
        }
    }

    record SetUmask(int umask) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("umask", Integer.toOctalString(umask));
        }
    }

    /** Where the folder cannot be entered, the session starts in the workspace. An empty message is not printed, and an error also stops the session. */
    record StartIn(Path folder, String errorIfMissing, String noticeIfClosed) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("start-in", folder, errorIfMissing, noticeIfClosed);
        }
    }

    /** Makes PWD this name of the start folder, if it leads there. */
    record NameStartFolder(Path name) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("name-start-folder", name);
        }
    }

    /** Refuses to start outside the project. */
    record StayWithin(Path project) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("stay-within", project);
        }
    }

    /** Before anything of the account's runs, reads a further plan from that named pipe. */
    record AwaitSteps(Path pipe) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("await-steps", pipe);
        }
    }

    /** Prints a notice. Once sudo has the terminal, the supervisor's own lines would not begin at the left edge. */
    record Say(String notice) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("say", notice);
        }
    }

    /** Asks on the terminal, and refuses to start unless the answer is yes. */
    record Confirm(String question) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("confirm", question);
        }
    }

    record Refuse(String message) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("refuse", message);
        }
    }

    record ExplainMissingCommand(String advice) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("explain-missing-command", advice);
        }
    }

    /** Copies the dotfiles, runs the hooks, and adds these sections to the account's git settings where they are missing. */
    record SetUpHome(String gitSafeDirectory, String gitIdentity) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("set-up-home", gitSafeDirectory, gitIdentity);
        }
    }

    /** Has the shell read the user's start-up files. */
    record ReadDotfiles() implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("read-dotfiles");
        }
    }

    /** Sends stderr to stdout. */
    record MergeStreams() implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("merge-streams");
        }
    }

    record StartBrowser(String kind, boolean keepsOwnSandbox) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("start-browser", kind, keepsOwnSandbox ? "nests" : "");
        }
    }

    /** Without this step the browser takes any free port. */
    record UseBrowserPort(int port) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("browser-port", port);
        }
    }

    /** Joins the session's loopback to the supervisor's sockets in that folder. */
    record StartRelay(Path folder) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("start-relay", folder);
        }
    }

    /**
     * Opens the socket whose first use starts the container engine.
     *
     * @param store holds the images of all the vault's sessions
     * @param project names the folder in the store for this session's containers, volumes and networks
     * @param driver Podman's storage driver
     */
    record OfferContainers(Path store, String project, String driver) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("offer-containers", store, project, driver);
        }
    }

    record MakeFolder(Path folder) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("make-folder", folder);
        }
    }

    record MakePrivateFolder(Path folder) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("make-private-folder", folder);
        }
    }

    record MakeSymlink(Path symlink, Path target) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("make-symlink", symlink, target);
        }
    }

    record WriteFile(Path file, String content) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("write-file", file, content);
        }
    }

    record WriteFileIfMissing(Path file, String content) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("write-file-if-missing", file, content);
        }
    }

    record SetVariables(Environment environment) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("set-variables", environment.assignments());
        }
    }

    /** An empty command is a shell that reads its commands. */
    record Run(List<String> command) implements SessionStep {
        @Override
        public List<?> words() {
            return List.of("run", command);
        }
    }
}
