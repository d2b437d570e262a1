package sandvault.platform.linux;

import java.util.List;
import sandvault.os.Image;
import sandvault.platform.AccountEntry;
import sandvault.platform.StandardStreams;
import sandvault.vault.Vault;

final class LinuxEntry implements AccountEntry {

    @Override
    public List<String> command(Vault vault, Image copy, String sessionId) {
        return List.of(
                "sudo",
                "-n",
                "-u",
                vault.account().text(),
                copy.libexec("enter").toString(),
                sessionId);
    }

    @Override
    public StandardStreams standardStreams(boolean confined) {
        return new ReopenableStreams();
    }
}
