package sandvault.platform.macos;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Programs.Result;

/** Reads the local directory service. Its tools can fail for a moment, so they are tried again. */
public final class OpenDirectory {
    private static final int NOT_PERMITTED = 40;
    private static final int NO_RECORD = 56;
    private static final int NOT_A_MEMBER = 67;
    public static final Set<Integer> PASSING_FAULTS = Set.of(137, 140);
    public static final int TRIES = 10;
    public static final long PAUSE_MILLIS = 500;

    private OpenDirectory() {}

    public static boolean exists(String record) throws IOException {
        return read(record, "RecordName").isPresent();
    }

    /**
     * Returns an attribute's value: empty if there is no such record, and blank if the record has no such attribute.
     */
    public static Optional<String> read(String record, String attribute) throws IOException {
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

    public static List<String> values(String record, String attribute) throws IOException {
        return List.of(read(record, attribute).orElse("").split("\\s+", -1));
    }

    /** Whether the user is a member in any way: listed, by primary group or through a nested group. */
    public static boolean isMember(String user, String group) throws IOException {
        String[] command = {"dseditgroup", "-o", "checkmember", "-m", user, group};
        Result result = retrying(command);
        if (result.status() == NOT_A_MEMBER || result.output().startsWith("no ")) {
            return false;
        }
        require(result, command);
        return true;
    }

    public static Result retrying(String... command) throws IOException {
        Result result = Programs.run(command);
        for (int attempt = 1; attempt < TRIES && PASSING_FAULTS.contains(result.status()); attempt++) {
            Programs.pause(PAUSE_MILLIS);
            result = Programs.run(command);
        }
        return result;
    }

    public static void require(Result result, String... command) {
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
