package sandvault.vault;

/** Where an operating system keeps the parts of a vault. */
public interface VaultLayout {
    Vault vault(String user, VaultName name);
}
