package sandvault.setup;

import java.util.Optional;

/**
 * What the user has said about changes to the installation.
 *
 * @param mayChange false if a needed change is to be refused
 * @param fixingPermissions whether the command itself looks for what a strict umask has closed
 * @param newVaultNotice what to say if the vault does not exist yet
 */
public record SetupOptions(
        boolean rebuild, boolean mayChange, boolean fixingPermissions, Optional<String> newVaultNotice) {}
