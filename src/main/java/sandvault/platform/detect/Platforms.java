package sandvault.platform.detect;

import sandvault.os.Failure;
import sandvault.platform.Platform;
import sandvault.platform.linux.Linux;
import sandvault.platform.macos.Mac;

public final class Platforms {
    private Platforms() {}

    public static Platform current() {
        String system = System.getProperty("os.name");
        return switch (system) {
            case "Linux" -> Linux.platform(true);
            case "Mac OS X" -> Mac.platform();
            default -> throw new Failure("SandVault does not run on " + system);
        };
    }

    /** Returns a platform by name, so that its policy can be read on any system. */
    public static Platform named(String name) {
        return switch (name) {
            case "linux" -> Linux.platform(current().name().equals(name));
            case "macos" -> Mac.platform();
            default -> throw new Failure("unknown platform " + name + ". Use linux or macos.");
        };
    }
}
