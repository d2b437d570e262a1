package sandvault.platform.linux;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.NativeFunctions;
import sandvault.platform.HostSystem;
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
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }
}
