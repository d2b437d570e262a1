package sandvault.setup;

import java.util.Optional;

/**
 * What the user has said about changes to the installation.
 *
 * @param mayChange false if a needed change is to be refused
 * @param fixingPermissions whether the command itself looks for what a strict umask has closed
 * @param newVaultNotice what to say if the vault does not exist yet
 * @param containers the option or the line of the settings that asks for containers, if the command needs them set up
 */
public record SetupOptions(
        boolean rebuild,
        boolean mayChange,
        boolean fixingPermissions,
        Optional<String> newVaultNotice,
        Optional<String> containers) {}
