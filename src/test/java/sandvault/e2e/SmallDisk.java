package sandvault.e2e;

import java.nio.file.Path;

/** An ext4 disk of the user's that a test can fill. Only commands that enter its namespace see it. */
final class SmallDisk implements AutoCloseable {
    final Path path;

    private final Namespace namespace = Namespace.privateEtc();

    SmallDisk(HostUser owner, int megabytes) {
        Path folder = Scratch.folder();
        path = folder.resolve("disk");
        enter(Command.sh(
                                "truncate -s $2M image && mkfs.ext4 -q -m 0 -b 4096 image && mkdir disk && mount -o loop image disk && chown $1 disk",
                                owner.name(),
                                megabytes)
                        .in(folder))
                .output();
    }

    Command enter(Command command) {
        return namespace.enter(command);
    }

    @Override
    public void close() {
        namespace.close();
    }
}
