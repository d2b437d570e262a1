package sandvault.platform.linux;

import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.platform.Sharing;
import sandvault.vault.Host;
import sandvault.vault.SessionDescription;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** Sessions see the user's folders through id-mapped mounts. */
final class LinuxSharing implements Sharing {

    @Override
    public Path stagingFolder(Vault vault, Host host) {
        return Disk.parent(vault.workspace());
    }

    @Override
    public Path privateGitFolder(Vault vault) {
        return LinuxLayout.privateGit(vault);
    }

    /** A change in what is protected needs no more than a new record. */
    @Override
    public boolean mustWithdraw(Share earlier, Share share) {
        return !share.hasSameMount(earlier);
    }

    @Override
    public int sessionsEndedBy(Share share, Vault vault, List<SessionDescription> sessions) {
        return (int) sessions.stream()
                .filter(session -> session.shares().contains(share.path()))
                .count();
    }
}
