package sandvault.platform.macos;

import java.util.List;
import sandvault.os.Image;
import sandvault.platform.AccountEntry;
import sandvault.platform.StandardStreams;
import sandvault.vault.Vault;

final class MacEntry implements AccountEntry {

    @Override
    public List<String> command(Vault vault, Image copy, String sessionId) {
        // sudo -u would stay in the caller's launchd session, whose services act as the caller.
        return List.of("sudo", "-n", MacLayout.SU, "-", vault.account().text(), sessionId);
    }

    @Override
    public StandardStreams standardStreams(boolean confined) {
        return new InspectableStreams(confined);
    }
}
