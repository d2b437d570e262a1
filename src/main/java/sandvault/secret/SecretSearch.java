package sandvault.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sandvault.config.SecretPattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Listing;
import sandvault.os.Route;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Glob;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/** One walk through a share or a project, for the files to hide. It reads the names, and few of the files. */
final class SecretSearch {
    /** Each level holds a folder open. */
    private static final int MAX_DEPTH = 200;
    /** Packages carry keys for their tests, and have more files than all the rest. */
    private static final Set<String> NOT_SEARCHED = Set.of(".git", "node_modules", "site-packages", "__pycache__");

    private final Path top;
    private final List<SecretPattern> patterns;
    private final Set<Path> skipped;
    private final Map<Path, Rule> found = new TreeMap<>();
    /** Of the hidden files that have another name. */
    private final Set<Long> hardLinked = new HashSet<>();

    private final Set<Glob> throughSymlinks = new HashSet<>();

    private boolean looksForHardLinks;

    /** The skipped folders are those that the session does not get from this share. */
    SecretSearch(Path top, List<SecretPattern> patterns, Set<Path> skipped) {
        this.top = top;
        this.patterns = withSymlinksResolved(patterns, top);
        this.skipped = skipped;
    }

    /**
     * Returns a rule for each path to hide.
     *
     * @param byKind whether the files of the known kinds are hidden, besides those that a pattern names
     * @param recorded files that are known to be secrets
     */
    List<Rule> run(boolean byKind, List<Path> recorded) throws IOException {
        for (SecretPattern pattern : patterns) {
            if (pattern.hides()
                    && !throughSymlinks.contains(pattern.glob())
                    && pattern.glob().matchesEverythingIn(top)) {
                throw new Failure(pattern.origin() + ": the pattern \"" + pattern.glob() + "\" matches everything in "
                        + top + ". Name the files to hide.");
            }
        }
        walkFromTop(byKind);
        for (Path file : recorded) {
            if (!isShown(file)
                    && !found.containsKey(file)
                    && Files.exists(file)
                    && Disk.real(file).equals(file)) {
                hide(file, Secrets.FOUND_EARLIER, Source.SECRET.label());
            }
        }
        for (Path path : found.keySet()) {
            if (Files.isRegularFile(path, NOFOLLOW_LINKS)
                    && (int) Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS) > 1) {
                hardLinked.add(Disk.inode(path));
            }
        }
        looksForHardLinks = !hardLinked.isEmpty();
        if (looksForHardLinks) {
            walkFromTop(byKind);
        }
        return List.copyOf(found.values());
    }

    /** A pattern that hides a path through a symlinked folder also hides what that leads to. One that shows gets no such help. */
    private List<SecretPattern> withSymlinksResolved(List<SecretPattern> given, Path top) {
        var all = new ArrayList<SecretPattern>();
        for (SecretPattern pattern : given) {
            all.add(pattern);
            for (Path folder : pattern.hides() ? pattern.glob().plainFolders(top) : List.<Path>of()) {
                Path real = Disk.real(folder);
                if (!real.equals(folder)) {
                    all.add(new SecretPattern(pattern.glob().movedTo(real), true, pattern.origin()));
                    throughSymlinks.add(all.getLast().glob());
                }
            }
        }
        return all;
    }

    private void walkFromTop(boolean byKind) throws IOException {
        try (Handle above = Handle.passTo(Disk.parent(top), false)) {
            walk(above, Handle.name(String.valueOf(top.getFileName())), top, byKind);
        } catch (AccessDeniedException closed) {
            throw new Failure("cannot search " + top
                    + " for secrets, as it lacks read or execute permission. Restore that with chmod.");
        }
    }

    private void walk(Handle above, String name, Path path, boolean byKind) throws IOException {
        try (Handle folder = above.folder(name)) {
            // Listing a folder needs only the permission to read it.
            var _ = folder.status(".");
            Listing listing = folder.listWithTypes();
            for (int i = 0; i < listing.names().size(); i++) {
                if (listing.isFolder(i)) {
                    visitFolder(folder, listing.names().get(i), path, byKind);
                } else if (listing.isFile(i) || listing.isSymlink(i)) {
                    visitFile(folder, listing.names().get(i), listing.isSymlink(i), path, byKind);
                }
            }
        }
    }

    private void visitFolder(Handle parent, String name, Path parentPath, boolean byKind) throws IOException {
        Path path = parentPath.resolve(Handle.text(name));
        if (skipped.contains(path)) {
            return;
        }
        SecretPattern pattern = name.equals(".git") ? null : lastMatch(name, parentPath, true);
        if (pattern != null && pattern.hides()) {
            hide(path, reason(pattern), pattern.origin());
            return;
        }
        boolean isSearched = !NOT_SEARCHED.contains(name);
        if (!isSearched && !looksForHardLinks && !anyPatternLeadsThrough(name)) {
            return;
        }
        try {
            if (path.getNameCount() - top.getNameCount() > MAX_DEPTH) {
                throw new AccessDeniedException(path.toString());
            }
            walk(parent, name, path, byKind && isSearched && pattern == null);
        } catch (AccessDeniedException closed) {
            // A session could close a folder in order to have it passed over, and open it again in the next one.
            hide(path, "a folder that cannot be searched for secrets", Source.SECRET.label());
        } catch (NoSuchFileException | NotDirectoryException replacedMeanwhile) {
            // No session can move a folder in which it has a hidden file.
        }
    }

    private void visitFile(Handle folder, String name, boolean isSymlink, Path folderPath, boolean byKind)
            throws IOException {
        SecretPattern pattern =
                patterns.isEmpty() || name.equals(".git") ? null : lastMatch(name, folderPath, isSymlink);
        SecretKind kind = byKind && pattern == null ? SecretKind.of(name) : SecretKind.NONE;
        if (looksForHardLinks) {
            if (folder.status(name)
                    .filter(status -> hardLinked.contains(status.inode()))
                    .isPresent()) {
                hide(folderPath.resolve(Handle.text(name)), Secrets.OTHER_NAME, Source.SECRET.label());
            }
            return;
        }
        if (pattern == null ? kind == SecretKind.NONE : !pattern.hides()) {
            return;
        }
        Path path = folderPath.resolve(Handle.text(name));
        Path file = isSymlink ? Route.of(path).end() : path;
        if (pattern != null ? !Files.exists(file) : !isOfKind(file, kind)) {
            return;
        }
        String reason = isSymlink ? Secrets.OTHER_NAME : pattern == null ? kind.reason() : reason(pattern);
        hide(file, reason, pattern == null ? Source.SECRET.label() : pattern.origin());
    }

    private boolean isOfKind(Path file, SecretKind kind) throws IOException {
        if (Text.hasLostBytes(file.toString())) {
            return true;
        }
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)
                || (kind.isKey() && file.startsWith(top) && Secrets.isAmongTests(top.relativize(file)))) {
            return false;
        }
        if (!kind.dependsOnContent()) {
            return true;
        }
        try (Handle folder = Handle.passTo(Disk.parent(file), false);
                Handle content = folder.file(Handle.name(String.valueOf(file.getFileName())))) {
            byte[] bytes = new byte[SecretKind.MAX_READ];
            return kind.isSecret(new String(bytes, 0, content.fill(bytes), ISO_8859_1));
        } catch (AccessDeniedException closed) {
            return true;
        } catch (FileSystemException replacedMeanwhile) {
            return false;
        }
    }

    private @Nullable SecretPattern lastMatch(String name, Path parent, boolean isFolder) {
        for (int i = patterns.size() - 1; i >= 0; i--) {
            Glob glob = patterns.get(i).glob();
            if (glob.mayMatch(name) && glob.matches(top, parent.resolve(Handle.text(name)), isFolder)) {
                return patterns.get(i);
            }
        }
        return null;
    }

    /** Whether a pattern of {@code show} has the last word on the file, or on a folder above it. */
    private boolean isShown(Path file) {
        for (Path path = file; path.startsWith(top) && !path.equals(top); path = Disk.parent(path)) {
            SecretPattern pattern =
                    lastMatch(Handle.name(String.valueOf(path.getFileName())), Disk.parent(path), !path.equals(file));
            if (pattern != null) {
                return !pattern.hides();
            }
        }
        return false;
    }

    private boolean anyPatternLeadsThrough(String name) {
        for (SecretPattern pattern : patterns) {
            if (pattern.hides() && pattern.glob().leadsThrough(name)) {
                return true;
            }
        }
        return false;
    }

    private void hide(Path path, String reason, String origin) {
        if (Text.hasLostBytes(path.toString())) {
            throw new Failure(Text.oneLine(path) + " has to be hidden, and its path is not UTF-8. Rename it.");
        }
        Rule earlier = found.get(path);
        if (earlier == null || earlier.reason().equals(Secrets.OTHER_NAME)) {
            found.put(path, new Rule(path, Access.NONE, reason, Source.SECRET, origin));
        }
        if (found.size() > Secrets.MAX_HIDDEN) {
            throw Secrets.tooMany(path);
        }
    }

    private String reason(SecretPattern pattern) {
        return throughSymlinks.contains(pattern.glob())
                ? Secrets.OTHER_NAME
                : "a match of the pattern " + pattern.glob();
    }
}
