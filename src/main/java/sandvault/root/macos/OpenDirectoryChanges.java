package sandvault.root.macos;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Programs.Result;
import sandvault.platform.macos.OpenDirectory;

/** Changes to {@link OpenDirectory}. Its tools can succeed and do nothing, so each change is read back. */
final class OpenDirectoryChanges {

    private interface Check {
        boolean holds() throws IOException;
    }

    private OpenDirectoryChanges() {}

    static void create(String record) throws IOException {
        change(() -> OpenDirectory.exists(record), "dscl", ".", "-create", record);
    }

    static void set(String record, String attribute, Object value) throws IOException {
        String text = value.toString();
        change(
                () -> OpenDirectory.read(record, attribute).equals(Optional.of(text)),
                "dscl",
                ".",
                "-create",
                record,
                attribute,
                text);
    }

    static void removeValue(String record, String attribute, String value) throws IOException {
        change(
                () -> !OpenDirectory.values(record, attribute).contains(value),
                "dscl",
                ".",
                "-delete",
                record,
                attribute,
                value);
    }

    static void delete(String record) throws IOException {
        change(() -> !OpenDirectory.exists(record), "dscl", ".", "-delete", record);
    }

    /** Adds an explicit membership, because ACLs do not count a primary group. */
    static void addMember(String user, String group) throws IOException {
        change(() -> isListed(user, group), "dseditgroup", "-o", "edit", "-a", user, "-t", "user", group);
    }

    static void removeMember(String user, String group) throws IOException {
        change(() -> !isListed(user, group), "dseditgroup", "-o", "edit", "-d", user, "-t", "user", group);
    }

    /** The lowest id that no user and no group has. */
    static int freeId(int lowest) throws IOException {
        var used = new HashSet<String>();
        for (String[] command : List.of(
                new String[] {"dscl", ".", "-list", "/Users", "UniqueID"},
                new String[] {"dscl", ".", "-list", "/Groups", "PrimaryGroupID"})) {
            Result result = OpenDirectory.retrying(command);
            OpenDirectory.require(result, command);
            result.output().lines().forEach(line -> used.add(line.strip().replaceFirst(".*\\s", "")));
        }
        int id = lowest;
        while (used.contains(Integer.toString(id))) {
            id++;
        }
        return id;
    }

    private static boolean isListed(String user, String group) throws IOException {
        return OpenDirectory.values("/Groups/" + group, "GroupMembership").contains(user);
    }

    private static void change(Check done, String... command) throws IOException {
        if (done.holds()) {
            return;
        }
        for (int attempt = 1; ; attempt++) {
            Result result = Programs.run(command);
            if (done.holds()) {
                return;
            }
            if (attempt == OpenDirectory.TRIES
                    || !(result.succeeded() || OpenDirectory.PASSING_FAULTS.contains(result.status()))) {
                OpenDirectory.require(result, command);
                throw new Failure("`" + String.join(" ", command) + "` reported success and had no effect.");
            }
            Programs.pause(OpenDirectory.PAUSE_MILLIS);
        }
    }
}
