package sandvault.root.macos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.platform.macos.OpenDirectory;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** A vault's user and group in the directory service. */
record MacAccount(Vault vault) {
    private static final String SSH_GROUP = "com.apple.access_ssh";
    private static final int KILL_ROUNDS = 100;
    private static final int NO_PROCESS = 1;

    Optional<Integer> uid() throws IOException {
        return number(user(), "UniqueID");
    }

    /**
     * Whether the account is not SandVault's. Ours has a record. The original's is hidden, and has the home and the
     * group that ours would have.
     */
    boolean isForeign() throws IOException {
        if (Files.exists(vault.record()) || !(OpenDirectory.exists(user()) || OpenDirectory.exists(group()))) {
            return false;
        }
        Optional<Integer> gid = number(group(), "PrimaryGroupID");
        return !(gid.isPresent()
                && gid.equals(number(user(), "PrimaryGroupID"))
                && OpenDirectory.read(user(), "NFSHomeDirectory")
                        .equals(Optional.of(vault.home().toString()))
                && OpenDirectory.values(user(), "IsHidden").contains("1"));
    }

    /** Keeps the ids that exist, and sets all else again, which repairs a half-made record. */
    Ids createOrRepair(Path shell, int lowestId) throws IOException {
        OpenDirectoryChanges.create(group());
        int gid = existingOrNewId(group(), "PrimaryGroupID", lowestId);
        OpenDirectoryChanges.set(group(), "RealName", realName());

        OpenDirectoryChanges.create(user());
        // The shell and the group come before the uid, without which nothing can run as the account.
        OpenDirectoryChanges.set(user(), "UserShell", shell);
        OpenDirectoryChanges.set(user(), "PrimaryGroupID", gid);
        OpenDirectoryChanges.set(user(), "NFSHomeDirectory", vault.home());
        OpenDirectoryChanges.set(user(), "RealName", realName());
        OpenDirectoryChanges.set(user(), "IsHidden", 1);
        int uid = existingOrNewId(user(), "UniqueID", lowestId);

        OpenDirectoryChanges.addMember(name(), name());
        OpenDirectoryChanges.addMember(vault.user(), name());
        // Where this group exists, only its members may log in.
        if (OpenDirectory.exists("/Groups/" + SSH_GROUP)) {
            OpenDirectoryChanges.addMember(name(), SSH_GROUP);
        }
        leaveStaff();
        return new Ids(uid, gid);
    }

    void endProcesses(int uid) throws IOException {
        // The launchd domain is removed first, or launchd would restart its helpers. This fails when there is no such
        // domain.
        Programs.run("launchctl", "bootout", "user/" + uid);
        for (int round = 0; round < KILL_ROUNDS; round++) {
            if (Programs.run("pkill", "-9", "-u", Integer.toString(uid)).status() == NO_PROCESS) {
                return;
            }
            Programs.pause(100);
        }
        throw new Failure("processes of " + name() + " do not end. Restart the machine and try again.");
    }

    void delete() throws IOException {
        // The membership is removed before the user, or the group would keep a stale entry.
        OpenDirectoryChanges.removeMember(name(), SSH_GROUP);
        OpenDirectoryChanges.delete(user());
        OpenDirectoryChanges.delete(group());
    }

    /** Removes the account from the group staff, which can read much of other users' homes. */
    private void leaveStaff() throws IOException {
        OpenDirectoryChanges.removeValue("/Groups/staff", "GroupMembership", name());
        String generated = OpenDirectory.read(user(), "GeneratedUID").orElse("");
        if (!generated.isEmpty()) {
            OpenDirectoryChanges.removeValue("/Groups/staff", "GroupMembers", generated);
        }
        if (OpenDirectory.isMember(name(), "staff")) {
            throw new Failure(name() + " is still in the group staff, which can read other users' files. Run `sudo "
                    + "dseditgroup -o edit -d " + name() + " -t user staff`, and try again.");
        }
    }

    private static int existingOrNewId(String record, String attribute, int lowest) throws IOException {
        Optional<Integer> existing = number(record, attribute);
        int id = existing.isPresent() ? existing.get() : OpenDirectoryChanges.freeId(lowest);
        OpenDirectoryChanges.set(record, attribute, id);
        return id;
    }

    private static Optional<Integer> number(String record, String attribute) throws IOException {
        return OpenDirectory.read(record, attribute)
                .filter(text -> text.matches("[1-9]\\d{0,8}"))
                .map(Integer::valueOf);
    }

    private String name() {
        return vault.account().text();
    }

    /** macOS also finds a user by this name, so no two vaults may have the same one. */
    private String realName() {
        return "SandVault " + name();
    }

    private String user() {
        return "/Users/" + name();
    }

    private String group() {
        return "/Groups/" + name();
    }
}
