package sandvault.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Vault;

/**
 * The sockets in a vault's workspace and shares. A session can connect to one even where it may only read, and the
 * program behind it is not bound by the session's network.
 */
public final class HostSockets {
    private static final int MAX_HIDDEN = 500;

    private HostSockets() {}

    /** The folders to search. Toolchains are too large for that, and no session can have hidden a socket in one. */
    public static List<Path> foldersOf(Vault vault) {
        var folders = new ArrayList<Path>();
        for (Path folder : vault.writable()) {
            if (folder.startsWith(vault.workspace()) && Files.isDirectory(folder)) {
                folders.add(folder);
            }
        }
        for (Path part : ShareRules.workspaceParts(vault)) {
            if (!vault.holds(part) && Files.isDirectory(part, NOFOLLOW_LINKS)) {
                folders.add(part);
            }
        }
        for (Share share : vault.shares()) {
            if (!(share.kind() instanceof ShareKind.Toolchain)) {
                folders.add(share.path());
            }
        }
        return folders;
    }

    /**
     * Walks the folders, since the kernel's list lacks sockets that were renamed or bound in a container. A folder that
     * cannot be listed counts too, if a session could change its permissions or pass through it, and so find what this
     * walk did not.
     */
    public static List<Path> search(List<Path> folders, Collection<Path> skipped) throws IOException {
        if (folders.isEmpty()) {
            return List.of();
        }
        var command = new ArrayList<>(List.of("find"));
        for (Path folder : folders) {
            command.add(folder.toString());
        }
        for (Path path : skipped) {
            command.addAll(List.of("-path", path.toString().replaceAll("[\\\\*?\\[]", "\\\\$0"), "-prune", "-o"));
        }
        String unreadable = "! -perm -500 -o ! -user " + Integer.toUnsignedString(Disk.owner(folders.getFirst()))
                + " ( -perm -001 ! -perm -004 -o -perm -010 ! -perm -040 )";
        command.addAll(List.of(("-type s -print0 -o -type d ( " + unreadable + " ) -print0 -prune").split(" ")));
        Process find = Programs.builder(command).redirectError(Redirect.DISCARD).start();
        String output = new String(find.getInputStream().readAllBytes(), UTF_8);
        // find returns 1 for another user's unreadable folder, and for a file that was deleted meanwhile.
        if (Programs.await(find) > 1) {
            throw new Failure("the search for sockets in " + folders.getFirst() + " and the shares was cut short");
        }
        var found = new ArrayList<Path>();
        for (String name : output.isEmpty() ? new String[0] : output.split("\0")) {
            if (Text.hasLostBytes(name)) {
                throw new Failure("a restricted network has to hide " + name + ", whose path is not UTF-8. Rename it.");
            }
            found.add(Path.of(name));
        }
        return found;
    }

    public static List<Rule> hiding(Collection<Path> found) {
        if (found.size() > MAX_HIDDEN) {
            throw new Failure("a restricted network can hide up to " + MAX_HIDDEN
                    + " sockets and unreadable folders, and there " + "are " + found.size() + ", such as "
                    + found.iterator().next() + ". Remove some, or share less.");
        }
        var rules = new ArrayList<Rule>();
        for (Path path : found) {
            String reason = Files.isDirectory(path, NOFOLLOW_LINKS)
                    ? "a closed folder, which may hold a socket"
                    : "a socket of the host's";
            rules.add(new Rule(path, Access.NONE, reason, Source.HOST_SOCKET));
        }
        return rules;
    }
}
