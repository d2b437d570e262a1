package sandvault.project;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.share.Refusals;
import sandvault.vault.Scope;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

/**
 * Adds to a project's session the folders that its settings and the command line name.
 *
 * @param context in the project, with its settings
 */
public record Additions(VaultContext context) {
    /** Each gets a snapshot. */
    private static final int MAX_FOLDERS = 8;

    /** The words are the values of that option. */
    public VaultContext with(List<String> words, String option) throws IOException {
        Optional<Path> project = context.vault().scope().project();
        if (project.isEmpty() && !words.isEmpty()) {
            throw new Failure(option + " adds a folder to a session in a project, and this one starts in none. `"
                    + context.vault().command("init") + "` makes one.");
        }
        var named = new LinkedHashMap<Path, String>();
        var table =
                project.isEmpty() ? null : context.settings().folders().tables().get(project.get());
        if (table != null) {
            table.with().forEach(folder -> named.put(folder, table.withOrigin()));
        }
        for (String word : words) {
            if (word.isEmpty()) {
                throw new Failure(option + " needs a folder, not an empty word.");
            }
            named.put(context.host().resolve(word), option);
        }
        if (named.isEmpty()) {
            return context;
        }
        var additions = new TreeMap<Path, Scope.Addition>();
        for (var folder : named.entrySet()) {
            Path real = checked(folder.getKey(), folder.getValue());
            additions.put(real, new Scope.Addition(real, folder.getValue()));
        }
        additions.keySet().removeIf(folder -> folder.startsWith(project.orElseThrow()));
        // A mount within another of the same access could be moved away with its parent.
        additions
                .keySet()
                .removeIf(folder -> additions.keySet().stream()
                        .anyMatch(other -> !other.equals(folder) && folder.startsWith(other)));
        if (additions.size() > MAX_FOLDERS) {
            throw new Failure("a session can be given up to " + MAX_FOLDERS + " folders besides its project.");
        }
        return context.adding(List.copyOf(additions.values()));
    }

    private Path checked(Path named, String origin) throws IOException {
        Vault vault = context.vault();
        Path folder = vault.resolveOutside(named);
        Optional<String> fault = fault(folder);
        if (fault.isPresent()) {
            throw new Failure(origin + ": cannot add " + folder + ", as " + fault.get() + ".");
        }
        return folder;
    }

    private Optional<String> fault(Path folder) throws IOException {
        Vault vault = context.vault();
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS) || !Disk.real(folder).equals(folder)) {
            return Optional.of(
                    vault.scope().outOfSight().contains(folder)
                            ? "it has moved or is gone. `sv projects` and `sv vaults` say which"
                            : "it is not a folder");
        }
        if (folder.startsWith(vault.workspace())) {
            return Optional.empty();
        }
        if (vault.belongsToAnother(folder)) {
            return Optional.of("it belongs to another vault");
        }
        List<Path> around = new Shares(vault)
                .read().stream()
                        .filter(share -> share.owner().isEmpty() && folder.startsWith(share.path()))
                        .map(Share::path)
                        .toList();
        if (around.contains(folder)) {
            return Optional.empty();
        }
        Optional<String> refusal = around.isEmpty()
                ? new Refusals(context).reason(folder, Share.Mode.READ_ONLY, ShareKind.PLAIN)
                : Optional.empty();
        if (refusal.isPresent()) {
            return refusal;
        }
        String word = Text.shellWord(folder.toString());
        return Optional.of(
                around.isEmpty()
                        ? "it is neither a project, a share nor in the workspace. Run `"
                                + vault.named().command("init " + word) + "` or `"
                                + vault.named().command("share --read-only " + word) + "` first"
                        : "it is only a part of " + around.getFirst() + ". Name that folder");
    }
}
