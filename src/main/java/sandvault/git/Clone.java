package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/**
 * The host's own record of a clone. It outlives the clone, so that a deploy key never goes to another project.
 *
 * @param id distinguishes it from an earlier clone of the same name, whose remote may still exist. Empty in a record of
 *     format 1
 * @param made when it was last made afresh, in milliseconds since 1970, or 0 for a clone that is older than its record
 * @param project the project's identity
 * @param task empty for the project's main clone
 * @param origin the identity of where the project is published, or else of its repository
 * @param remote its name in the user's repository, or empty
 * @param keyFor where a deploy key of this clone is or may be registered, or empty
 * @param branch the full name of the user's branch that it was made from, or empty
 */
record Clone(
        String name,
        String id,
        long made,
        String project,
        String task,
        String origin,
        String remote,
        String keyFor,
        String branch) {
    private static final String FORMAT = "2";
    private static final String FORMAT_WITHOUT_ID = "1";
    private static final String SUFFIX = ".clone";

    static Path records(Vault vault, Host host) {
        return host.stateFolder().resolve("clones").resolve(vault.account().text());
    }

    /** The lock file that is held while a record is chosen or written. */
    static Path recordsLock(VaultContext context) {
        return records(context.vault(), context.host()).resolve("lock");
    }

    static List<Clone> all(Vault vault, Host host) throws IOException {
        var clones = new ArrayList<Clone>();
        for (Path file : Disk.list(records(vault, host))) {
            if (!file.toString().endsWith(SUFFIX)) {
                continue;
            }
            Properties fields =
                    Fields.read(file, Set.of(FORMAT, FORMAT_WITHOUT_ID), "Upgrade sv, or delete that file.");
            UnaryOperator<String> field = key -> fields.getProperty(key, "");
            clones.add(new Clone(
                    field.apply("name"),
                    field.apply("id"),
                    field.apply("made").matches("\\d{1,18}") ? Long.parseLong(field.apply("made")) : 0,
                    field.apply("project"),
                    field.apply("task"),
                    field.apply("origin"),
                    field.apply("remote"),
                    field.apply("key.for"),
                    field.apply("branch")));
        }
        return clones;
    }

    void write(VaultContext context) throws IOException {
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        fields.setProperty("name", name);
        fields.setProperty("id", id);
        fields.setProperty("made", Long.toString(made));
        fields.setProperty("project", project);
        fields.setProperty("task", task);
        fields.setProperty("origin", origin);
        fields.setProperty("remote", remote);
        fields.setProperty("key.for", keyFor);
        fields.setProperty("branch", branch);
        Disk.replace(file(context), Fields.text(fields, null), 0600);
    }

    Path file(VaultContext context) {
        return records(context.vault(), context.host()).resolve(name + SUFFIX);
    }

    /** The lock file that is held while the clone is made or refreshed. */
    Path lock(VaultContext context) {
        return records(context.vault(), context.host()).resolve(name + ".lock");
    }

    /** Whether this record is still current, which it is not once another clone has taken its name. */
    boolean isOnRecord(VaultContext context) throws IOException {
        return all(context.vault(), context.host()).stream()
                .anyMatch(other -> other.name.equals(name) && other.id.equals(id));
    }

    /** Whether a remote's serving command was written for this clone, and not for an earlier one of its name. */
    boolean isServedBy(String command) {
        return command.contains(id);
    }

    /** Whether nothing is left that needs the name: neither the clone nor a deploy key. */
    boolean isAbandoned(Vault vault) {
        Path clones = Disk.parent(folder(vault));
        // Behind a symlink or an inaccessible folder the clone may still exist.
        boolean deleted = Files.notExists(clones, NOFOLLOW_LINKS)
                || (Files.isDirectory(clones, NOFOLLOW_LINKS) && Files.notExists(folder(vault), NOFOLLOW_LINKS));
        return deleted && keyFor.isEmpty() && !Files.exists(key(vault), NOFOLLOW_LINKS);
    }

    /** The words after {@code sv} that make a clone for the task, in the project's folder. */
    static String wordsToMake(String task) {
        return "clone ." + (task.isEmpty() ? "" : " --task " + task);
    }

    static Failure gone(Path folder, String commandToMake) {
        return new Failure(
                "there is no clone at " + folder + " any more. Make a new one with `" + commandToMake + "`.");
    }

    Path folder(Vault vault) {
        return folder(vault, name);
    }

    static Path folder(Vault vault, String name) {
        return vault.clones().resolve(name);
    }

    Path key(Vault vault) {
        return vault.deployKeyOf(folder(vault));
    }

    /** Whether anything exists at the clone's path, as far as can be told without following a symlink. */
    boolean isThere(Vault vault) {
        return Files.isDirectory(Disk.parent(folder(vault)), NOFOLLOW_LINKS)
                && Files.exists(folder(vault), NOFOLLOW_LINKS);
    }

    Clone of(String otherProject, String otherOrigin) {
        return new Clone(name, id, made, otherProject, task, otherOrigin, remote, keyFor, branch);
    }

    Clone madeAt(long time) {
        return new Clone(name, id, time, project, task, origin, remote, keyFor, branch);
    }

    Clone withRemote(String other) {
        return new Clone(name, id, made, project, task, origin, other, keyFor, branch);
    }

    Clone withKeyFor(String other) {
        return new Clone(name, id, made, project, task, origin, remote, other, branch);
    }

    Clone madeFrom(String other) {
        return new Clone(name, id, made, project, task, origin, remote, keyFor, other);
    }

    /** The word by which the user names it: its task, or the name of a project's main clone. */
    String label() {
        return task.isEmpty() ? name : task;
    }

    /** The one whose folder is at or above a path. */
    static Optional<Clone> around(Path path, VaultContext context) throws IOException {
        Vault vault = context.vault();
        return !path.startsWith(vault.clones())
                ? Optional.empty()
                : all(vault, context.host()).stream()
                        .filter(clone -> path.startsWith(clone.folder(vault)))
                        .findFirst();
    }
}
