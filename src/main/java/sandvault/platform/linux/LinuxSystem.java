package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.NativeFunctions;
import sandvault.platform.CappedScope;
import sandvault.platform.HostSystem;
import sandvault.policy.Caps;
import sandvault.vault.Host;

final class LinuxSystem implements HostSystem {
    private static final int RLIMIT_NOFILE = 7;

    @Override
    public List<Path> systemPath() {
        return Stream.of("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
                .map(Path::of)
                .toList();
    }

    @Override
    public String nodeName() {
        return "linux";
    }

    @Override
    public List<String> clipboardCommand(Host host) {
        if (!host.variable("WAYLAND_DISPLAY").isEmpty()) {
            return List.of("wl-paste", "--no-newline", "--type", "image/png");
        }
        if (host.variable("DISPLAY").isEmpty()) {
            throw new Failure(
                    "there is no clipboard here, as neither WAYLAND_DISPLAY nor DISPLAY is set. Save the image, and name that file.");
        }
        return List.of("xclip", "-selection", "clipboard", "-target", "image/png", "-out");
    }

    @Override
    public Optional<String> obstacleToCaps(Caps caps) throws IOException {
        return SystemdScope.obstacle(caps);
    }

    @Override
    public CappedScope cap(Caps caps, String shortId) throws IOException {
        return SystemdScope.of(caps, shortId);
    }

    /** Without lingering, the login's own scope is the one that lasts longer. */
    @Override
    public List<String> outlastingLogins(Host host, String name) {
        Systemd systemd = Systemd.ofCaller();
        return systemd.obstacle().isEmpty() && systemd.outlastsLogins(host.user())
                ? systemd.inScope(name, List.of())
                : List.of();
    }

    @Override
    public List<String> notificationCommand(Host host, String title, String body) {
        if (host.variable("DBUS_SESSION_BUS_ADDRESS").isEmpty()
                && host.variable("WAYLAND_DISPLAY").isEmpty()
                && host.variable("DISPLAY").isEmpty()) {
            return List.of();
        }
        // notify-send expands backslashes in the body, and the desktop reads it as markup.
        String text = body.replace("\\", "\\\\")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        return List.of("notify-send", "--app-name=SandVault", "--", title, text);
    }

    @Override
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }
}
