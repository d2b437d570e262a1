package sandvault.root.macos;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.Programs;
import sandvault.vault.Ids;

/**
 * Changes the files of a folder with find, which follows no symlink. A locked file stays unchanged, and does not stop
 * the rest.
 */
record FileTree(Path top, Ids host) {
    private static final List<String> OPENS_AT_ONCE =
            List.of("(", "-type", "d", "-o", "-type", "f", "-o", "-type", "l", ")");

    /** Gives the account's files to the user. No process of the account may be left. */
    void handOver(int accountUid) throws IOException {
        String account = Integer.toString(accountUid);
        // Root's chown would keep these bits, and the program would then run as the user.
        each(
                List.of("-type", "f", "-user", account, "(", "-perm", "-4000", "-o", "-perm", "-2000", ")"),
                "chmod",
                "ug-s");
        removeAcls(List.of("-user", account), "-N");
        each(List.of("-user", account), "chown", "-h", host.uid() + ":" + host.gid());
    }

    /**
     * Runs {@code chmod -N} or {@code -I}. With {@code -h} chmod opens its target, which for a FIFO waits for a writer.
     * Without it chmod would follow a symlink that took the FIFO's place, so no process of the account may be left.
     */
    void removeAcls(List<String> tests, String option) throws IOException {
        each(concat(tests, OPENS_AT_ONCE), "/bin/chmod", "-h", option);
        each(concat(concat(tests, List.of("!")), OPENS_AT_ONCE), "/bin/chmod", option);
    }

    static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    Programs.Result each(List<String> tests, String... command) throws IOException {
        var find = new ArrayList<>(List.of("find", top.toString(), "-xdev"));
        find.addAll(tests);
        find.add("-exec");
        find.addAll(List.of(command));
        find.addAll(List.of("{}", "+"));
        return Programs.run(Programs.builder(find));
    }
}
