package sandvault.platform;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;

/** Relays through pipes the standard streams that a session could not use as they are. It inherits the others. */
public abstract class RelayedStreams implements StandardStreams {
    private static final int TYPE = 0170000;

    /** A reader that reads nothing for this long counts as stalled. */
    private static final Duration STALL = Duration.ofSeconds(1);

    protected enum Kind {
        FIFO,
        FOLDER,
        FILE,
        OTHER
    }

    /**
     * A session that has been started with pipes.
     *
     * @param input the writing end of the session's stdin
     * @param unreadInput a second reading end of that pipe, if stdin is a file
     */
    public record Started(Process process, OutputStream input, Optional<InputStream> unreadInput) {}

    private final Path descriptors;
    private final List<Thread> outputRelays = new ArrayList<>();
    private final AtomicLong delivered = new AtomicLong();
    private Optional<InputStream> unreadInput = Optional.empty();
    private volatile boolean ended;
    private volatile @Nullable IOException lostOutput;

    /** The folder has an entry for each of this process's file descriptors. */
    protected RelayedStreams(Path descriptors) {
        this.descriptors = descriptors;
    }

    protected abstract boolean needsRelay(int number) throws IOException;

    /** The builder has {@link Redirect#PIPE} for at least one stream. */
    protected abstract Started startWithPipes(ProcessBuilder builder) throws IOException;

    @Override
    public final Process start(ProcessBuilder builder) throws IOException {
        boolean relayInput = needsRelay(0);
        boolean relayOutput = needsRelay(1);
        boolean relayError = needsRelay(2);
        // One pipe for both keeps the order of `2>&1`.
        boolean merged = relayOutput && relayError && Files.isSameFile(descriptor(1), descriptor(2));
        builder.redirectInput(relayInput ? Redirect.PIPE : Redirect.INHERIT)
                .redirectOutput(relayOutput ? Redirect.PIPE : Redirect.INHERIT)
                .redirectError(relayError ? Redirect.PIPE : Redirect.INHERIT)
                .redirectErrorStream(merged);
        if (!relayInput && !relayOutput && !relayError) {
            return builder.start();
        }
        Started started = startWithPipes(builder);
        Process process = started.process();
        unreadInput = started.unreadInput();
        if (relayInput) {
            Thread.ofPlatform().daemon().start(() -> relayInput(started.input()));
        }
        if (relayOutput) {
            relayOutput(process.getInputStream(), FileDescriptor.out, kind(1) == Kind.FILE);
        }
        if (relayError && !merged) {
            relayOutput(process.getErrorStream(), FileDescriptor.err, kind(2) == Kind.FILE);
        }
        return process;
    }

    @Override
    public final boolean finish(BooleanSupplier isToldToEnd) throws IOException {
        for (Thread relay : outputRelays) {
            for (long before = delivered.get(); !Programs.join(relay, STALL); before = delivered.get()) {
                if (delivered.get() == before && isToldToEnd.getAsBoolean()) {
                    return false;
                }
            }
        }
        ended = true;
        if (unreadInput.isPresent()) {
            // What the session did not read is left for the next reader, as in `while read line; do sv ...; done
            // <file`.
            long unread = unreadInput.get().transferTo(OutputStream.nullOutputStream());
            var file = new FileInputStream(FileDescriptor.in).getChannel();
            file.position(file.position() - unread);
        }
        if (lostOutput != null) {
            throw new Failure("the program's output could not be written: " + lostOutput.getMessage());
        }
        return true;
    }

    protected final Path descriptor(int number) {
        return descriptors.resolve(Integer.toString(number));
    }

    protected final Kind kind(int number) throws IOException {
        return switch (Disk.mode(descriptor(number)) & TYPE) {
            case 0010000 -> Kind.FIFO;
            case 0040000 -> Kind.FOLDER;
            case 0100000 -> Kind.FILE;
            default -> Kind.OTHER;
        };
    }

    private void relayInput(OutputStream session) {
        var input = new FileInputStream(FileDescriptor.in);
        byte[] buffer = new byte[1 << 16];
        try (session) {
            for (int count; !ended && (count = input.read(buffer)) >= 0; ) {
                session.write(buffer, 0, count);
                session.flush();
            }
        } catch (IOException sessionOrInputEnded) {
            // Closing the pipe is all that is left to do.
        }
    }

    private void relayOutput(InputStream session, FileDescriptor target, boolean isFile) {
        outputRelays.add(Thread.ofPlatform().start(() -> {
            try (session) {
                var output = new FileOutputStream(target);
                byte[] buffer = new byte[16 << 10];
                for (int count; (count = session.read(buffer)) >= 0; delivered.addAndGet(count)) {
                    output.write(buffer, 0, count);
                }
            } catch (IOException e) {
                // Closing the pipe fails the program's next write, but its last write has already succeeded, so the
                // error is kept.
                if (isFile) {
                    lostOutput = e;
                }
            }
        }));
    }
}
