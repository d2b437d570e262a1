package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One path that differs between two commits, with its mode and object id in the later commit. */
record ChangedFile(String path, String mode, String later) {
    /** A diff that runs no program of the user's on the content. */
    static final List<String> DIFF = List.of(
            "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--ignore-submodules=none");

    static List<ChangedFile> list(Path top, HostTools tools, String from, String to) throws IOException {
        var command = new ArrayList<>(DIFF);
        command.addAll(List.of("--raw", "-z", "--no-renames", "--no-abbrev", from, to, "--"));
        return parse(tools.git(top, command.toArray(String[]::new)));
    }

    /** Reads what git prints with {@code --raw -z}. */
    static List<ChangedFile> parse(String diff) {
        var files = new ArrayList<ChangedFile>();
        String[] raw = diff.split("\0", -1);
        for (int i = 0; i + 1 < raw.length; i += 2) {
            String[] fields = raw[i].split(" ", -1);
            files.add(new ChangedFile(raw[i + 1], fields[1], fields[3]));
        }
        return files;
    }

    ChangedFile at(String otherPath) {
        return new ChangedFile(otherPath, mode, later);
    }

    boolean isDeleted() {
        return mode.equals("000000");
    }

    boolean isSymlink() {
        return mode.equals("120000");
    }

    boolean isSubmodule() {
        return mode.equals("160000");
    }
}
