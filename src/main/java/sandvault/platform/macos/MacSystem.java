package sandvault.platform.macos;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.NativeFunctions;
import sandvault.platform.CappedScope;
import sandvault.platform.HostPackages;
import sandvault.platform.HostSystem;
import sandvault.policy.Caps;
import sandvault.vault.Host;

final class MacSystem implements HostSystem {
    private static final int RLIMIT_NOFILE = 8;

    /** The original's users have dotfiles for zsh, whatever their own shell is. */
    @Override
    public String usualShell(Host host) {
        return "zsh";
    }

    @Override
    public List<Path> systemPath() {
        return Stream.of(Homebrew.PREFIX + "/bin", Homebrew.PREFIX + "/sbin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
                .map(Path::of)
                .toList();
    }

    @Override
    public String nodeName() {
        return "darwin";
    }

    @Override
    public Optional<HostPackages> hostPackages() {
        return Optional.of(new Homebrew());
    }

    @Override
    public boolean hasSimulators() {
        return true;
    }

    /** pbpaste prints only text. */
    @Override
    public List<String> clipboardCommand(Host host) {
        return List.of("osascript", "-e", "the clipboard as \u00abclass PNGf\u00bb");
    }

    @Override
    public Optional<String> obstacleToCaps(Caps caps) {
        return Optional.of("macOS cannot cap a group of processes");
    }

    @Override
    public CappedScope cap(Caps caps, String shortId) {
        throw new Failure(caps.refusal(obstacleToCaps(caps).orElseThrow()));
    }

    @Override
    public List<String> notificationCommand(Host host, String title, String body) {
        return List.of(
                "osascript",
                "-e",
                "on run argv",
                "-e",
                "display notification (item 2 of argv) with title (item 1 of argv)",
                "-e",
                "end run",
                title,
                body);
    }

    @Override
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }
}
