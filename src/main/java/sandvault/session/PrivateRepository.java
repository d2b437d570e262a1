package sandvault.session;

import java.nio.file.Path;
import sandvault.os.Digests;
import sandvault.policy.Allowance;
import sandvault.vault.Trust;

/**
 * A repository of a project, for which sessions have a private git directory. That of a submodule or a linked worktree lies
 * within the main one, at the same place as the user's does.
 *
 * @param top the top of its working tree
 * @param gitFolder the user's git directory, with its HEAD and index
 * @param commonFolder the user's git directory with its objects, which differs for a linked worktree
 */
public record PrivateRepository(Path project, Path top, Path gitFolder, Path commonFolder, Allowance.PrivateGit place) {
    /** Its private git directory, as the host names it. */
    public Path privateOnHost() {
        return below(place.own(), gitFolder);
    }

    /** Its private git directory, as a session names it. */
    public Path privateInside() {
        return below(place.privatePlace(), gitFolder);
    }

    /** Where a session finds one of the user's git directories. */
    public Path realInside(Path folder) {
        return below(place.realPlace(), folder);
    }

    /** The folder in which the host leaves the user's git settings for it. */
    public Path settings() {
        return place.settings()
                .resolve(Digests.shortOf(below(Path.of("/"), gitFolder).toString()));
    }

    /** Whether the host may run git in it, which it may only if no session could have written its .git. */
    public boolean isTrusted(Trust trust) {
        return trust.check(top.resolve(".git")).isPresent();
    }

    private Path below(Path other, Path folder) {
        return other.resolve(place.repository().relativize(folder));
    }
}
