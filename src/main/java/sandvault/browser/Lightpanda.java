package sandvault.browser;

import java.io.IOException;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.platform.HostPackages;
import sandvault.session.VaultContext;

public final class Lightpanda {
    private static final String PACKAGE = "lightpanda-io/browser/lightpanda";

    private Lightpanda() {}

    /** Where the host's package manager provides it. */
    public static void install(VaultContext context, Reporter reporter) throws IOException {
        Optional<HostPackages> packages =
                context.platform().system().hostPackages().filter(HostPackages::isAvailable);
        try {
            if (packages.isPresent() && !packages.get().provides("lightpanda")) {
                packages.get().install(PACKAGE, context.userPrograms(), reporter);
            }
        } catch (Failure failure) {
            // The session may have a copy of its own, or Chrome.
            reporter.notice("Homebrew could not install Lightpanda. --chrome does without it.");
        }
    }
}
