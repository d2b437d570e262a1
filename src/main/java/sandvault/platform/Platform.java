package sandvault.platform;

import sandvault.vault.ProcessStarts;
import sandvault.vault.VaultLayout;

/**
 * All that differs between operating systems, with one part for each job.
 *
 * @param name as {@code --platform} takes it
 */
public record Platform(
        String name,
        VaultLayout layout,
        Confinement confinement,
        AccountEntry entry,
        InstallationHealth health,
        Diagnostics diagnostics,
        Sharing sharing,
        HostSystem system,
        ContainerSupport containers,
        ProcessStarts processStarts) {}
