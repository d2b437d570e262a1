package sandvault.e2e;

import java.nio.file.Path;

/** Has one user's {@code sv} take the kernel for one that lacks Landlock, until this is closed. */
final class WithoutLandlock implements AutoCloseable {
    private final Path record;
    private final String version;

    WithoutLandlock(HostUser user) {
        record = Machine.CURRENT.sessions(user.name()).resolveSibling("landlock-version");
        version = Command.of("cat", record).output();
        Scratch.write(record, "rw-r--r--", "0");
    }

    @Override
    public void close() {
        Scratch.write(record, "rw-r--r--", version);
    }
}
