package sandvault.platform.macos;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Programs.Result;

/** The local directory service. Its tools can fail and pass, or succeed and do nothing, so changes are read back. */
final class OpenDirectory {
    private static final int NOT_PERMITTED = 40;
    private static final int NO_RECORD = 56;
    private static final int NOT_A_MEMBER = 67;
    private static final Set<Integer> PASSING_FAULTS = Set.of(137, 140);
    private static final int TRIES = 10;
    private static final long PAUSE_MILLIS = 500;

    private interface Check {
        boolean holds() throws IOException;
    }

    private OpenDirectory() {}

    static boolean exists(String record) throws IOException {
        return read(record, "RecordName").isPresent();
    }

    /** Empty if there is no such record, and blank if it has no such attribute. */
    static Optional<String> read(String record, String attribute) throws IOException {
        String[] command = {"dscl", ".", "-read", record, attribute};
        Result result = retrying(command);
        if (result.status() == NO_RECORD) {
            return Optional.empty();
        }
        require(result, command);
        // The name may have a prefix such as dsAttrTypeNative, and a value with spaces is on the next line.
        int label = result.output().indexOf(attribute + ":");
        return Optional.of(
                label < 0
                        ? ""
                        : result.output()
                                .substring(label + attribute.length() + 1)
                                .strip());
    }

    static List<String> values(String record, String attribute) throws IOException {
        return List.of(read(record, attribute).orElse("").split("\\s+", -1));
    }

    static void create(String record) throws IOException {
        change(() -> exists(record), "dscl", ".", "-create", record);
    }

    static void set(String record, String attribute, Object value) throws IOException {
        String text = value.toString();
        change(
                () -> read(record, attribute).equals(Optional.of(text)),
                "dscl",
                ".",
                "-create",
                record,
                attribute,
                text);
    }

    static void removeValue(String record, String attribute, String value) throws IOException {
        change(() -> !values(record, attribute).contains(value), "dscl", ".", "-delete", record, attribute, value);
    }

    static void delete(String record) throws IOException {
        change(() -> !exists(record), "dscl", ".", "-delete", record);
    }

    /** Explicitly, as ACLs do not count a primary group. */
    static void addMember(String user, String group) throws IOException {
        change(() -> isListed(user, group), "dseditgroup", "-o", "edit", "-a", user, "-t", "user", group);
    }

    static void removeMember(String user, String group) throws IOException {
        change(() -> !isListed(user, group), "dseditgroup", "-o", "edit", "-d", user, "-t", "user", group);
    }

    /** In any way: listed, by primary group or through a nested group. */
    static boolean isMember(String user, String group) throws IOException {
        String[] command = {"dseditgroup", "-o", "checkmember", "-m", user, group};
        Result result = retrying(command);
        if (result.status() == NOT_A_MEMBER || result.output().startsWith("no ")) {
            return false;
        }
        require(result, command);
        return true;
    }

    /** The lowest id that no user and no group has. */
    static int freeId(int lowest) throws IOException {
        var used = new HashSet<String>();
        for (String[] command : List.of(
                new String[] {"dscl", ".", "-list", "/Users", "UniqueID"},
                new String[] {"dscl", ".", "-list", "/Groups", "PrimaryGroupID"})) {
            Result result = retrying(command);
            require(result, command);
            result.output().lines().forEach(line -> used.add(line.strip().replaceFirst(".*\\s", "")));
        }
        int id = lowest;
        while (used.contains(Integer.toString(id))) {
            id++;
        }
        return id;
    }

    private static boolean isListed(String user, String group) throws IOException {
        return values("/Groups/" + group, "GroupMembership").contains(user);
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
            if (attempt == TRIES || !(result.succeeded() || PASSING_FAULTS.contains(result.status()))) {
                require(result, command);
                throw new Failure("`" + String.join(" ", command) + "` reported success and had no effect.");
            }
            Programs.pause(PAUSE_MILLIS);
        }
    }

    private static Result retrying(String... command) throws IOException {
        Result result = Programs.run(command);
        for (int attempt = 1; attempt < TRIES && PASSING_FAULTS.contains(result.status()); attempt++) {
            Programs.pause(PAUSE_MILLIS);
            result = Programs.run(command);
        }
        return result;
    }

    private static void require(Result result, String... command) {
        if (result.status() == NOT_PERMITTED) {
            throw new Failure("macOS refused `" + String.join(" ", command) + "`. Give your terminal Full Disk Access "
                    + "in System Settings, Privacy & Security (over SSH: allow it for remote users), and try again.");
        }
        if (!result.succeeded()) {
            throw new Failure("`" + String.join(" ", command) + "` failed with status " + result.status() + ": "
                    + result.output());
        }
    }
}
