package sandvault.network;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sandvault.os.Programs;

/** One open connection. A thread may read while another writes. */
final class Connection implements AutoCloseable {
    private static final int SMALL = 8 << 10;
    private static final int LARGE = 128 << 10;

    private static final Duration SILENCE_AFTER_END = Duration.ofSeconds(5);

    /** Large buffers are few, so that a thousand busy connections need little memory. */
    private static final Semaphore LARGE_BUFFERS = new Semaphore(32);

    private static final ScheduledThreadPoolExecutor DEADLINES =
            new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().factory());

    private final InputStream input;
    private final OutputStream output;
    private final Closeable endOfInput;
    private final Closeable endOfOutput;
    private final Closeable whole;
    private final Closeable reset;
    private volatile long lastWritten = System.nanoTime();

    /** The other connection of a pair, set once one direction has ended while the other may still carry data. */
    private volatile @Nullable Connection halfClosedTowards;

    static {
        DEADLINES.setRemoveOnCancelPolicy(true);
    }

    private Connection(
            InputStream input,
            OutputStream output,
            Closeable endOfInput,
            Closeable endOfOutput,
            Closeable whole,
            Closeable reset) {
        this.input = new BufferedInputStream(input, 1024);
        this.output = output;
        this.endOfInput = endOfInput;
        this.endOfOutput = endOfOutput;
        this.whole = whole;
        this.reset = reset;
    }

    static Connection of(SocketChannel channel) throws IOException {
        boolean tcp = channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY);
        if (tcp) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
        return new Connection(
                Channels.newInputStream(channel),
                Channels.newOutputStream(channel),
                channel::shutdownInput,
                channel::shutdownOutput,
                channel,
                tcp ? () -> channel.setOption(StandardSocketOptions.SO_LINGER, 0) : channel);
    }

    static Connection of(Socket socket) throws IOException {
        return of(socket, socket);
    }

    /** Wraps a TLS socket. Closing closes the underlying socket at once, where TLS would first wait for its writer. */
    static Connection of(Socket socket, Socket below) throws IOException {
        return new Connection(
                socket.getInputStream(),
                socket.getOutputStream(),
                below::shutdownInput,
                socket::shutdownOutput,
                below,
                () -> below.setSoLinger(true, 0));
    }

    /** Copies both ways until both have ended. */
    static void join(Connection one, Connection other) {
        Thread back = Thread.startVirtualThread(() -> other.copyTo(one));
        one.copyTo(other);
        Programs.join(back);
    }

    /** Closes something after a time limit, unless the returned future is cancelled first. */
    static Future<?> closeAfter(Closeable what, Duration limit) {
        return DEADLINES.schedule(() -> quietly(what), limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    InputStream input() {
        return input;
    }

    void write(byte[] bytes) throws IOException {
        write(bytes, bytes.length);
    }

    /** Waits for input without taking it. Returns false at its end. Both trips of a repeated request may wait here. */
    synchronized boolean awaitInput() throws IOException {
        input.mark(1);
        boolean more = input.read() >= 0;
        input.reset();
        return more;
    }

    /**
     * Passes this connection's end of input on as a half-close. Nothing tells whether the peer still waits for a reply.
     */
    void passEndTo(Connection other) {
        other.endOutput();
        halfClosedTowards = other;
        other.halfClosedTowards = this;
    }

    /** For a connection of which one direction has ended, how long it has carried nothing. */
    Optional<Duration> halfClosedAndIdleFor() {
        return Optional.ofNullable(halfClosedTowards)
                .map(other -> Duration.ofNanos(System.nanoTime() - Math.max(lastWritten, other.lastWritten)));
    }

    /** Ends a half-closed connection at both its ends. */
    void evict() {
        Connection other = halfClosedTowards;
        halfClosedTowards = null;
        abort();
        if (other != null) {
            other.abort();
        }
    }

    /**
     * Closes with a TCP reset where possible, so that the peer cannot mistake a truncated stream for a complete one.
     */
    void abort() {
        quietly(reset);
        close();
    }

    /** Until the result is closed, closes this connection once nothing passes between it and the client. That is soon if the client has gone. */
    Closeable closingWhenSilent(Connection client, Duration limit) {
        Future<?> watch = DEADLINES.scheduleWithFixedDelay(
                () -> {
                    Duration silence = Duration.ofNanos(System.nanoTime() - Math.max(lastWritten, client.lastWritten));
                    if (silence.compareTo(halfClosedTowards == null ? limit : SILENCE_AFTER_END) > 0) {
                        close();
                    }
                },
                1,
                1,
                TimeUnit.SECONDS);
        return () -> watch.cancel(false);
    }

    /** Ends the input after a time limit, unless the returned future is cancelled first. */
    Future<?> stopReadingAfter(Duration limit) {
        return closeAfter(endOfInput, limit);
    }

    void endOutput() {
        quietly(endOfOutput);
    }

    /**
     * Discards the remaining input. Closing with input unread would reset the connection, and could lose the last
     * reply.
     */
    void linger() throws IOException {
        endOutput();
        Future<?> deadline = stopReadingAfter(Duration.ofSeconds(1));
        try {
            input.transferTo(OutputStream.nullOutputStream());
        } finally {
            deadline.cancel(false);
        }
    }

    @Override
    public void close() {
        quietly(whole);
    }

    /** Copies until the input ends. */
    void copyTo(Connection other) {
        try {
            byte[] small = new byte[SMALL];
            for (int count; (count = input.read(small)) >= 0; ) {
                other.write(small, count);
                if (count == SMALL && LARGE_BUFFERS.tryAcquire()) {
                    copyBulk(other);
                }
            }
            passEndTo(other);
        } catch (IOException broken) {
            abort();
            other.abort();
        }
    }

    void write(byte[] bytes, int length) throws IOException {
        output.write(bytes, 0, length);
        lastWritten = System.nanoTime();
    }

    /** Copies with a large buffer, until the data has come in small pieces for a while. */
    private void copyBulk(Connection other) throws IOException {
        try {
            byte[] large = new byte[LARGE];
            for (int count, slow = 0; slow < 16 && (count = input.read(large)) >= 0; ) {
                other.write(large, count);
                slow = count < SMALL ? slow + 1 : 0;
            }
        } finally {
            LARGE_BUFFERS.release();
        }
    }

    private static void quietly(Closeable step) {
        try {
            step.close();
        } catch (IOException closedAlready) {
            // The other end has closed it already.
        }
    }
}
