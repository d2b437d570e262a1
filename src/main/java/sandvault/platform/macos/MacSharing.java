package sandvault.platform.macos;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Programs;
import sandvault.platform.Sharing;
import sandvault.vault.Host;
import sandvault.vault.SessionDescription;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** Sessions reach the user's folders through ACLs. */
final class MacSharing implements Sharing {

    @Override
    public Path stagingFolder(Vault vault, Host host) {
        return host.stateFolder();
    }

    @Override
    public Path privateGitFolder(Vault vault) {
        return MacLayout.privateGit(vault);
    }

    /** Adds ACL entries that only the folder's contents inherit. The account gets no access to the folder itself. */
    @Override
    public void inheritSharing(Path folder, Vault vault) throws IOException {
        String allow = "group:" + vault.account() + " allow " + MacLayout.WORKSPACE_RIGHTS;
        Programs.check(
                "/bin/chmod",
                "+a",
                allow + ",delete_child,search,list,directory_inherit,only_inherit",
                folder.toString());
        Programs.check("/bin/chmod", "+a", allow + ",file_inherit,directory_inherit,only_inherit", folder.toString());
    }

    @Override
    public boolean mustWithdraw(Share earlier, Share share) {
        return true;
    }

    /** Every session ends, because nothing on a Mac tells for sure which session a process belongs to. */
    @Override
    public int sessionsEndedBy(Share share, Vault vault, List<SessionDescription> sessions) throws IOException {
        return sessions.isEmpty() && AccountProcesses.of(vault).anyFromASession() ? 1 : sessions.size();
    }
}
