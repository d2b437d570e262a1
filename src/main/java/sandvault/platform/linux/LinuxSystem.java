package sandvault.platform.linux;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.NativeFunctions;
import sandvault.platform.HostSystem;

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
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }
}
