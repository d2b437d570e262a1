package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.policy.Network;
import sandvault.policy.Source;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

/** What is hidden from sessions in the user's folders, whichever project or vault a command itself is about. */
public record HiddenPaths(VaultContext context) {
    /** The hidden paths of the projects and shares that overlap any of those real paths. */
    public List<Path> around(List<Path> paths) throws IOException {
        var hidden = new ArrayList<Path>();
        for (Vault vault : context.vaults().all()) {
            for (Share share : new Shares(vault).read()) {
                if (share.owner().isEmpty() && paths.stream().anyMatch(share::overlaps)) {
                    hidden.addAll(VaultContext.of(context.platform(), context.host(), Image.running(), vault.name())
                            .in(Optional.of(share.path()).filter(_ -> share.isProject()), List.of())
                            .with(context.settings().with(Network.OPEN))
                            .policy(true)
                            .pathsFrom(Source.SECRET));
                }
            }
        }
        return hidden;
    }
}
