package sandvault.platform.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.platform.RelayedStreams;

/**
 * Opening /dev/stderr or its like reopens the file behind the descriptor, and checks its permissions. So pipes are made
 * accessible to other users, which gives nothing away as they have no name, and files are relayed through pipes.
 */
final class ReopenableStreams extends RelayedStreams {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final String PIPE = "pipe:";
    private static final int OTHERS_READ = 04;
    private static final int OTHERS_WRITE = 02;

    ReopenableStreams() {
        super(DESCRIPTORS);
    }

    @Override
    protected boolean needsRelay(int number) throws IOException {
        Path descriptor = descriptor(number);
        return switch (kind(number)) {
            case FIFO ->
                !targetOf(descriptor).startsWith(PIPE)
                        || !openToOthers(descriptor, number == 0 ? OTHERS_READ : OTHERS_WRITE);
            case FILE -> number != 0 || (Disk.mode(descriptor) & (OTHERS_READ | OTHERS_WRITE)) != OTHERS_READ;
            // A folder's descriptor would be a way out of the sandbox.
            case FOLDER -> true;
            case OTHER -> false;
        };
    }

    @Override
    protected Started startWithPipes(ProcessBuilder builder) throws IOException {
        // Java does not tell the numbers of a child's pipes. A number may be used again, so the pipes' inodes are
        // compared.
        Process process;
        Map<Path, String> opened;
        synchronized (Programs.STARTING) {
            Collection<String> earlier = pipes().values();
            process = builder.start();
            opened = pipes();
            opened.values().removeAll(earlier);
        }
        Optional<InputStream> unreadInput = Optional.empty();
        try {
            for (Path pipe : opened.keySet()) {
                // The symlink's own mode tells which end this is.
                boolean weWrite = ((int) Files.getAttribute(pipe, "unix:mode", NOFOLLOW_LINKS) & 0200) != 0;
                openToOthers(pipe, weWrite ? OTHERS_READ : OTHERS_WRITE);
                if (weWrite && kind(0) == Kind.FILE) {
                    unreadInput = Optional.of(new FileInputStream(pipe.toFile()));
                }
            }
        } catch (NoSuchFileException | FileNotFoundException e) {
            // The child has failed already, and Java has closed its pipes.
        }
        return new Started(process, process.getOutputStream(), unreadInput);
    }

    /** The descriptors that are pipes, each with its target, which holds the pipe's inode. */
    private static Map<Path, String> pipes() throws IOException {
        var pipes = new HashMap<Path, String>();
        for (Path descriptor : Disk.list(DESCRIPTORS)) {
            String target = targetOf(descriptor);
            if (target.startsWith(PIPE)) {
                pipes.put(descriptor, target);
            }
        }
        return pipes;
    }

    private static String targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static boolean openToOthers(Path pipe, int bits) {
        try {
            Disk.chmod(pipe, Disk.mode(pipe) | bits);
            return true;
        } catch (IOException somebodyElses) {
            return false;
        }
    }
}
