package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.vault.Vault;

/** The ways in which a machine withholds user namespaces, which bubblewrap needs. */
public final class UserNamespaces {
    private static final String APPARMOR = "kernel.apparmor_restrict_unprivileged_userns";

    private UserNamespaces() {}

    /** Whether a program gets a usable user namespace only through an AppArmor profile, as on Ubuntu. */
    public static boolean areRestrictedByAppArmor() {
        return is(APPARMOR, "1");
    }

    /** Returns advice for a session that bubblewrap could not start. */
    static String remedy(String complaint, Vault vault) {
        String rebuild = "Run `" + vault.command("build --rebuild") + "`";
        if (switchedOff().isPresent()) {
            return remedy();
        }
        if (!complaint.matches("(?s).*(namespace|uid map|unshare|mount proc|not permitted).*")) {
            return rebuild + ".";
        }
        return areRestrictedByAppArmor()
                ? "AppArmor restricts user namespaces. " + rebuild + " to load the sandbox's profile."
                : remedy();
    }

    /** Returns advice for a user namespace that even root cannot make. */
    public static String remedy() {
        return switchedOff()
                .orElse("This machine does not allow user namespaces or mounts, as in an unprivileged container. "
                        + "Run SandVault on the host, or start the container with --privileged.");
    }

    private static Optional<String> switchedOff() {
        if (is("user.max_user_namespaces", "0")) {
            return Optional.of(
                    "User namespaces are switched off. Run `sudo sysctl -w user.max_user_namespaces=15000`.");
        }
        if (is("kernel.unprivileged_userns_clone", "0")) {
            return Optional.of(
                    "User namespaces are for root alone. Run `sudo sysctl -w kernel.unprivileged_userns_clone=1`.");
        }
        return Optional.empty();
    }

    private static boolean is(String sysctl, String value) {
        try {
            // These files give their value to the first read alone.
            return Files.readAllLines(Path.of("/proc/sys", sysctl.replace('.', '/')))
                    .contains(value);
        } catch (IOException notOnThisKernel) {
            return false;
        }
    }
}
