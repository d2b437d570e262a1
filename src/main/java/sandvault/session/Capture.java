package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.StandardStreams;

/** Streams for a session of our own. Its messages go through the reporter, which strips control characters. */
final class Capture implements StandardStreams {
    private static final int MAX_MESSAGE_BYTES = 1 << 20;

    private final Optional<List<Parcel.Entry>> input;
    private final InternalSession.Output output;
    private final Reporter reporter;
    private final List<Thread> readers = new ArrayList<>();
    private volatile @Nullable Failure failure;

    /** With no parcel as input, stdin is this process's own. The sandbox wrote what the output gets. */
    Capture(Optional<List<Parcel.Entry>> input, InternalSession.Output output, Reporter reporter) {
        this.input = input;
        this.output = output;
        this.reporter = reporter;
    }

    @Override
    public Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectInput(input.isPresent() ? Redirect.PIPE : Redirect.INHERIT)
                .redirectOutput(Redirect.PIPE)
                .start();
        readers.add(Thread.ofPlatform().start(() -> relayMessages(process)));
        input.ifPresent(parcel -> Thread.ofPlatform().daemon().start(() -> send(parcel, process)));
        readers.add(Thread.ofPlatform().start(() -> receive(process)));
        return process;
    }

    @Override
    public boolean finish(BooleanSupplier isToldToEnd) {
        readers.forEach(Programs::join);
        if (failure != null) {
            throw failure;
        }
        return true;
    }

    private static void send(List<Parcel.Entry> parcel, Process process) {
        try (var stream = process.getOutputStream()) {
            Parcel.write(parcel, stream);
        } catch (IOException e) {
            // The other side says that the parcel is cut short, or has ended with its own message.
        }
    }

    private void receive(Process process) {
        try (var stream = process.getInputStream()) {
            output.read(stream);
        } catch (IOException e) {
            failure = Failure.of(e);
        } catch (Failure e) {
            failure = e;
        }
    }

    private void relayMessages(Process process) {
        try (var stream = process.getErrorStream()) {
            var line = new ByteArrayOutputStream();
            for (int count = 0, next = stream.read();
                    next >= 0 && count < MAX_MESSAGE_BYTES;
                    count++, next = stream.read()) {
                if (next == '\n') {
                    say(line);
                } else {
                    line.write(next);
                }
            }
            say(line);
        } catch (IOException e) {
            // The status tells of a failure too.
        }
    }

    private void say(ByteArrayOutputStream line) {
        if (line.size() > 0) {
            reporter.notice(line.toString(UTF_8).replaceFirst("^sv: ", ""));
        }
        line.reset();
    }
}
