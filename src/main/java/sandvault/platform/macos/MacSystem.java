package sandvault.platform.macos;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.NativeFunctions;
import sandvault.platform.HostPackages;
import sandvault.platform.HostSystem;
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
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }
}
