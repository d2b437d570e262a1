package sandvault.vault;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.Route;
import sandvault.os.Text;

/**
 * Tells the user's own files from those that a session of any of their vaults could ever have written. It goes by the
 * records, and never by what a session gets today, which an earlier session can influence.
 *
 * @param ownFolders the homes, workspaces and private git directories of the vaults
 * @param shares those that are recorded as writable, and those that once were
 */
public record Trust(List<Path> ownFolders, List<Share> shares) {
    /** Returns an absolute path as trusted, or empty if a session could have written it or any step in resolving it. */
    public Optional<TrustedPath> check(Path path) {
        Route route = Route.of(path);
        return firstUntrusted(route).isPresent() ? Optional.empty() : Optional.of(new TrustedPath(path, route.end()));
    }

    /** Also distrusts what sessions could write in that share. */
    public Trust with(Share share) {
        return new Trust(
                ownFolders, Stream.concat(shares.stream(), Stream.of(share)).toList());
    }

    /** Whether a folder and everything in it is trusted. */
    public boolean holdsThroughout(Path folder) {
        return check(folder)
                .filter(trusted -> shares.stream()
                        .noneMatch(share -> share.isWritable() && share.path().startsWith(trusted.real())))
                .isPresent();
    }

    /** Whether a command, or a list of options, spells out a path that a session could have written. */
    public boolean isUntrustedIn(String text, Path home) {
        // A quote may end a word, or stand within one as in "$HOME"/key.sh.
        return spellsOutUntrusted(text, home) || spellsOutUntrusted(text.replaceAll("[\"'\\\\]", ""), home);
    }

    /**
     * Returns the trusted path, or fails with the message. If a share is the cause, the message adds how to trust it
     * again.
     */
    public TrustedPath require(Path path, String message) {
        Optional<TrustedPath> trusted = check(path);
        if (trusted.isEmpty()) {
            throw new Failure(message + remedy(path));
        }
        return trusted.get();
    }

    /** Returns advice on trusting the path again, as a sentence with a leading space, or an empty string. */
    public String remedy(Path path) {
        Optional<Path> step = firstUntrusted(Route.of(path));
        for (Share share : step.isEmpty() ? List.<Share>of() : shares) {
            if (share.couldHaveWritten(step.orElseThrow())) {
                String folder = Text.shellWord(share.path().toString());
                boolean isProject = shares.stream()
                        .anyMatch(any -> any.isProject() && any.path().equals(share.path()));
                return " Once you have checked what sessions left there, `sv unshare --trust " + folder
                        + "` makes that folder yours again"
                        + (path.endsWith(".git")
                                ? ", or `sv " + (isProject ? "init" : "share") + " --trust " + folder
                                        + "` its repositories."
                                : ".");
            }
        }
        return "";
    }

    /** Whether a session could have written a path that has no symlink above it. */
    boolean couldBeWritten(Path path) {
        for (Path folder : ownFolders) {
            if (path.startsWith(folder)) {
                return true;
            }
        }
        for (Share share : shares) {
            if (share.couldHaveWritten(path)) {
                return true;
            }
        }
        return false;
    }

    private boolean spellsOutUntrusted(String text, Path home) {
        String expanded = text.replaceAll("(~[\\w.-]*|\\$HOME|\\$\\{HOME})/", Matcher.quoteReplacement(home + "/"));
        // Shares are also searched for as text, because splitting into words would break a name that contains a space.
        return shares.stream().anyMatch(share -> share.isWritable() && expanded.contains(share.path() + "/"))
                || Stream.of(expanded.split("[\\s\"'=:,;|&()<>]+"))
                        .map(word -> word.replaceFirst("^-\\w+(?=/)", ""))
                        // The user's programs start in the root folder.
                        .anyMatch(word -> word.startsWith("/")
                                ? check(Path.of(word)).isEmpty()
                                : word.contains("/")
                                        && couldBeWritten(Path.of("/", word).normalize()));
    }

    private Optional<Path> firstUntrusted(Route route) {
        for (Path symlink : route.symlinks()) {
            if (couldBeWritten(symlink)) {
                return Optional.of(symlink);
            }
        }
        for (Path folder : route.detours()) {
            // The folders above a read-only .git cannot be replaced. A submodule's .git leads through those folders.
            if (couldBeWritten(folder) && !isAboveProtectedRepository(folder)) {
                return Optional.of(folder);
            }
        }
        return couldBeWritten(route.end()) ? Optional.of(route.end()) : Optional.empty();
    }

    private boolean isAboveProtectedRepository(Path folder) {
        return shares.stream()
                .flatMap(share -> share.repositories().keySet().stream())
                .map(Share::protectedPart)
                .anyMatch(git -> git.startsWith(folder) && !couldBeWritten(git));
    }
}
