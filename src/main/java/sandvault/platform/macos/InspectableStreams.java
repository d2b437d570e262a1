package sandvault.platform.macos;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.NativeFunctions;
import sandvault.platform.RelayedStreams;

/**
 * Seatbelt judges fstat on an inherited descriptor by the file's path, and Node.js aborts if that fails for a standard
 * stream. So whatever has a path is relayed through a pipe, which has none.
 */
final class InspectableStreams extends RelayedStreams {
    private final boolean confined;

    InspectableStreams(boolean confined) {
        super(Path.of("/dev/fd"));
        this.confined = confined;
    }

    /** With no profile, processes may outlive the session, and they would hold a relay's pipe open. */
    @Override
    protected boolean needsRelay(int number) throws IOException {
        return confined
                && switch (kind(number)) {
                    case FILE, FOLDER -> true;
                    case FIFO -> hasPath(descriptor(number));
                    case OTHER -> false;
                };
    }

    @Override
    protected Started startWithPipes(ProcessBuilder builder) throws IOException {
        if (!builder.redirectInput().equals(Redirect.PIPE) || kind(0) != Kind.FILE) {
            Process process = builder.start();
            return new Started(process, process.getOutputStream(), Optional.empty());
        }
        // Java keeps no reading end of the pipes that it makes.
        NativeFunctions.Pipe pipe = NativeFunctions.pipe();
        try {
            var unreadInput = new FileInputStream(descriptor(pipe.readingEnd()).toFile());
            var input = new FileOutputStream(descriptor(pipe.writingEnd()).toFile());
            Process process = builder.redirectInput(
                            descriptor(pipe.readingEnd()).toFile())
                    .start();
            return new Started(process, input, Optional.of(unreadInput));
        } finally {
            NativeFunctions.close(pipe.readingEnd());
            NativeFunctions.close(pipe.writingEnd());
        }
    }

    /**
     * Whether the FIFO has a path. An anonymous pipe has no hard link, or, on a system that shows descriptors as
     * symlinks, no real path.
     */
    private static boolean hasPath(Path fifo) throws IOException {
        try {
            return (int) Files.getAttribute(fifo.toRealPath(), "unix:nlink") > 0;
        } catch (NoSuchFileException e) {
            return false;
        }
    }
}
