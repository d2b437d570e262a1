package sandvault.root.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.platform.linux.LinuxProcessStarts;
import sandvault.vault.Ids;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** Finds and ends the processes of a vault's account, by what the kernel says of them. */
record SessionProcesses(Vault vault, Ids account) {
    private static final int KILL_ROUNDS = 200;

    /**
     * Matches process 1 of a PID namespace directly below ours. A session can neither hide that process nor make
     * another that matches.
     */
    private static final Pattern FIRST_OF_A_SESSION = Pattern.compile("NSpid:\t\\d+\t1");

    void endAll() throws IOException {
        end(_ -> true);
    }

    /** Spares only the sessions whose directory shows that they lack the share. */
    void endSessionsWith(Share share) throws IOException {
        Path folder = share.owner().orElse(share.path());
        var toEnd = new HashSet<>(sessionsBesides(session -> !session.shares().contains(folder)));
        // These include a bubblewrap that has yet to start its process 1.
        toEnd.addAll(holders(session -> session.shares().contains(folder)));
        List.copyOf(toEnd).forEach(top -> top.descendants().forEach(toEnd::add));
        end(toEnd::contains);
    }

    boolean hasUnlistedSessions() throws IOException {
        return !sessionsBesides(_ -> true).isEmpty();
    }

    /** Returns the first process of each session, except for sessions whose description passes the test. */
    private List<ProcessHandle> sessionsBesides(Predicate<SessionDescription> test) throws IOException {
        // Processes are listed before holders, because a holder is on record before its session has a first process.
        var firsts =
                new ArrayList<>(processes(status -> status.stream().anyMatch(FIRST_OF_A_SESSION.asMatchPredicate())));
        for (ProcessHandle holder : holders(test)) {
            holder.descendants().forEach(firsts::remove);
        }
        return firsts;
    }

    private List<ProcessHandle> holders(Predicate<SessionDescription> test) throws IOException {
        var holders = new ArrayList<ProcessHandle>();
        for (SessionDirectory directory : SessionDirectory.all(vault)) {
            if (directory.description().filter(test).isPresent()) {
                directory.holder(new LinuxProcessStarts()).ifPresent(holders::add);
            }
        }
        return holders;
    }

    /** The host user writes the session directories, so whatever those say, only the account's processes are ended. */
    private void end(Predicate<ProcessHandle> chosen) throws IOException {
        for (int round = 0; round < KILL_ROUNDS; round++) {
            List<ProcessHandle> left =
                    processes(_ -> true).stream().filter(chosen).toList();
            if (left.isEmpty()) {
                return;
            }
            left.forEach(ProcessHandle::destroyForcibly);
            Programs.pause(50);
        }
        throw new Failure("processes of " + vault.account() + " do not end. Restart the machine and try again.");
    }

    /** Returns the account's live processes whose lines in /proc/PID/status pass the test. */
    private List<ProcessHandle> processes(Predicate<List<String>> test) throws IOException {
        // The owner of /proc/PID is not used, because it is root for a process that made itself undumpable.
        String uid = "Uid:\t" + Integer.toUnsignedString(account.uid()) + "\t";
        var found = new ArrayList<ProcessHandle>();
        for (Path folder : Disk.list(Path.of("/proc"))) {
            List<String> status = status(folder);
            boolean dead = status.contains("State:\tZ (zombie)") && status.contains("Threads:\t1");
            if (!dead && status.stream().anyMatch(line -> line.startsWith(uid)) && test.test(status)) {
                ProcessHandle.of(Long.parseLong(String.valueOf(folder.getFileName())))
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    /** Splits only at line feeds, because a process's name may hold a carriage return. */
    private static List<String> status(Path process) {
        try {
            return List.of(
                    Files.readString(process.resolve("status"), ISO_8859_1).split("\n", -1));
        } catch (IOException goneOrNoProcess) {
            return List.of();
        }
    }
}
