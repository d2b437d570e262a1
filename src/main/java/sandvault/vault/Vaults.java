package sandvault.vault;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;

/** The vaults of one user, according to root's records. */
public record Vaults(VaultLayout layout, String user) {
    /** Lists the user's vaults, whether or not their build has finished. */
    public List<Vault> all() throws IOException {
        var vaults = new ArrayList<Vault>();
        for (Path record :
                Disk.list(Disk.parent(layout.vault(user, VaultName.DEFAULT).record()))) {
            Optional<Vault> vault = Installation.vaultOf(user, record).map(name -> layout.vault(user, name));
            if (vault.isPresent() && vault.get().record().equals(record)) {
                vaults.add(vault.get());
            }
        }
        return vaults;
    }

    public List<Vault> besides(Vault vault) throws IOException {
        var others = new ArrayList<>(all());
        others.removeIf(other -> other.name().equals(vault.name()));
        return others;
    }

    /**
     * Refuses an account name that belongs to another user. Names join user and vault with a hyphen, so user a's vault
     * b would be user a-b's default vault.
     */
    public void refuseAnothersName(Vault vault) throws IOException {
        Optional<String> owner = Installation.claimant(vault.record());
        if (owner.isEmpty()) {
            String whole = user + vault.name().suffix() + "-";
            for (int end = whole.indexOf('-', user.length() + 1);
                    end > 0 && owner.isEmpty();
                    end = whole.indexOf('-', end + 1)) {
                owner = Optional.of(whole.substring(0, end)).filter(Vaults::isUser);
            }
        }
        if (owner.isPresent() && !owner.get().equals(user)) {
            throw new Failure("the account name " + vault.account() + " is reserved for user " + owner.get()
                    + ". Choose another name with --vault.");
        }
    }

    private static boolean isUser(String name) {
        try {
            FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(name);
            return true;
        } catch (UserPrincipalNotFoundException e) {
            return false;
        } catch (IOException e) {
            throw Failure.of(e);
        }
    }
}
