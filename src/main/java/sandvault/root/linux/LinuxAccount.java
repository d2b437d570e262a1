package sandvault.root.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** A vault's user and group in the system's databases. */
record LinuxAccount(Vault vault) {

    Optional<Ids> ids() throws IOException {
        return entry("passwd")
                .map(fields ->
                        new Ids(Integer.parseUnsignedInt(fields.get(2)), Integer.parseUnsignedInt(fields.get(3))));
    }

    boolean isForeign() throws IOException {
        Optional<List<String>> user = entry("passwd");
        if (user.isPresent()) {
            return !user.get().get(4).equals(description());
        }
        // If our record exists, a group with no user was left by an interrupted build.
        return entry("group").isPresent() && !Files.exists(vault.record());
    }

    Ids createOrRepair(Path shell) throws IOException {
        if (entry("group").isEmpty()) {
            Programs.check("groupadd", "--system", name());
        }
        String home = vault.home().toString();
        if (ids().isEmpty()) {
            Programs.check(
                    "useradd",
                    "--system",
                    "--no-create-home",
                    "--gid",
                    name(),
                    "--comment",
                    description(),
                    "--home-dir",
                    home,
                    "--shell",
                    shell.toString(),
                    name());
        }
        // The account gets no password, no further groups, and a login shell that only starts confined sessions. The
        // password field is "*", because sshd treats "!" as a locked account.
        Programs.check(
                "usermod", "--password", "*", "--gid", name(), "--groups", "", "--shell", shell.toString(), name());
        return ids().orElseThrow(() -> new Failure("useradd did not make the account " + name()));
    }

    void delete() throws IOException {
        if (ids().isPresent()) {
            Programs.check("userdel", name());
        }
        if (entry("group").isPresent()) {
            Programs.check("groupdel", name());
        }
    }

    private Optional<List<String>> entry(String database) throws IOException {
        var result = Programs.run("getent", database, name());
        return result.succeeded() ? Optional.of(List.of(result.output().split(":", -1))) : Optional.empty();
    }

    private String name() {
        return vault.account().text();
    }

    private String description() {
        return "SandVault sandbox of " + vault.copies().getFileName();
    }
}
