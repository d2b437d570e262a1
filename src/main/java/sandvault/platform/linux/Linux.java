package sandvault.platform.linux;

import sandvault.platform.Platform;

public final class Linux {
    private Linux() {}

    /**
     * Returns the Linux platform. {@code local} is false on another system, whose folders say nothing about a Linux
     * machine.
     */
    public static Platform platform(boolean local) {
        return new Platform(
                "linux",
                new LinuxLayout(local),
                new LinuxConfinement(local),
                new LinuxEntry(),
                new LinuxHealth(),
                new LinuxDiagnostics(),
                new LinuxSharing(),
                new LinuxSystem(),
                new LinuxContainers(),
                new LinuxProcessStarts());
    }
}
