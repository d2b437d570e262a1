package sandvault.platform.macos;

import sandvault.platform.Platform;

public final class Mac {
    private Mac() {}

    public static Platform platform() {
        return new Platform(
                "macos",
                new MacLayout(),
                new MacConfinement(),
                new MacEntry(),
                new MacHealth(),
                new MacDiagnostics(),
                new MacSharing(),
                new MacSystem(),
                new MacContainers(),
                new MacProcessStarts());
    }
}
