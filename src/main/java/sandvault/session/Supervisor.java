package sandvault.session;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Signals;
import sandvault.platform.StandardStreams;
import sandvault.session.Ending.Interrupt;

/** Stays on the host while a session runs: passes signals on, and tells a failed start from the program's status. */
record Supervisor(
        VaultContext context,
        Transport transport,
        TimeLimit timeLimit,
        Reporter reporter,
        SessionRunner.AtEnd atEnd,
        Signals.Handler onSignal) {
    private static final int KILLED = 128;
    private static final int SSH_FAILED = 255;
    private static final int HUNG_UP = 129;
    private static final int INTERRUPTED = 130;
    private static final int KILLED_OUTRIGHT = 137;
    /** Begins the line in which libexec/enter or libexec/keep-hidden.pl says why it has ended the session. */
    private static final String STOPPED = "stopped: ";

    private static final Set<String> MARKS = Set.of("entered", "waiting", "ended");
    private static final Map<String, Integer> SIGNAL_NUMBERS = Map.of("HUP", 1, "INT", 2, "TERM", 15);
    private static final long HANG_UP_GRACE_MILLIS = 2000;
    private static final long HUP_ON_ITS_WAY_MILLIS = 200;

    Ending run(SupervisedDirectory directory, String plan, StandardStreams streams) throws IOException {
        boolean hadTerminal = hasTerminal();
        try (var channel = new ControlChannel(directory, plan);
                var _ = Signals.handle(List.of("HUP", "INT", "TERM", "USR1"), name -> {
                    onSignal.accept(name);
                    channel.signal(name);
                    if (name.equals("HUP") && hadTerminal) {
                        endIfTerminalIsGone(channel);
                    }
                })) {
            var builder = Programs.builder(transport.command(directory));
            reporter.detail("running " + String.join(" ", builder.command()));
            Process process = streams.start(builder);
            channel.go();
            timeLimit.start(channel);
            directory.removeAbandonedOthers();
            int status = Programs.await(process);
            timeLimit.stop();
            transport.afterCommand();
            if (!channel.end()) {
                reporter.notice(
                        "warning: the session has not ended yet. One of its processes may be waiting for a disk.");
            }
            boolean flushed = streams.finish(() -> channel.endingSignal().isPresent());
            Ending ending = ending(directory, channel, status, flushed, hadTerminal);
            // This may install signal handlers. It runs before ours are removed, so that no signal goes unhandled.
            atEnd.accept(ending);
            return ending;
        }
    }

    private Ending ending(
            SupervisedDirectory directory, ControlChannel channel, int status, boolean flushed, boolean hadTerminal)
            throws IOException {
        if (timeLimit.wasReached()) {
            return new Ending(TimeLimit.STATUS, Interrupt.NOBODY, !flushed);
        }
        if (!flushed) {
            int signal = SIGNAL_NUMBERS.getOrDefault(channel.endingSignal().orElseThrow(), 0);
            return new Ending(KILLED + signal, Interrupt.NOBODY, true);
        }
        return checked(directory, status == 0 && hadTerminal && wasHungUp(channel) ? HUNG_UP : status, channel);
    }

    private Ending checked(SupervisedDirectory directory, int status, ControlChannel channel) throws IOException {
        List<String> report;
        try {
            report = channel.report();
        } catch (NoSuchFileException uninstalledMeanwhile) {
            return new Ending(status == 0 ? KILLED_OUTRIGHT : status, Interrupt.NOBODY);
        }
        for (String line : report) {
            if (line.startsWith(STOPPED)) {
                throw new Failure("the session was ended, as sv " + line.substring(STOPPED.length()) + ".");
            }
        }
        if (status == 0 && report.contains("waiting") && !report.contains("ended")) {
            return new Ending(KILLED_OUTRIGHT, Interrupt.NOBODY);
        }
        if (report.contains("started") || (status > KILLED && status != SSH_FAILED)) {
            return new Ending(status, status == INTERRUPTED ? interrupt(channel, report) : Interrupt.NOBODY);
        }
        if (report.isEmpty()) {
            throw new Failure(transport.advice(directory));
        }
        String complaint = report.stream().filter(line -> !MARKS.contains(line)).collect(Collectors.joining(" "));
        throw new Failure("the sandbox could not be applied, so nothing ran (" + complaint + "). "
                + context.platform().confinement().remedy(complaint, context.vault()));
    }

    private static Interrupt interrupt(ControlChannel channel, List<String> report) {
        if (channel.hasPassedOn("INT")) {
            return Interrupt.THIS_PROCESS;
        }
        return report.contains("interrupted") ? Interrupt.THE_CALLERS_JOB : Interrupt.NOBODY;
    }

    /** A program that ignores HUP would otherwise run on with nobody to see it. */
    private static void endIfTerminalIsGone(ControlChannel channel) throws IOException {
        Programs.pause(HANG_UP_GRACE_MILLIS);
        if (!hasTerminal()) {
            channel.hangUp();
        }
    }

    /** A shell or an agent whose terminal is closed exits with 0. Under nohup no HUP comes, and the status stands. */
    private static boolean wasHungUp(ControlChannel channel) {
        if (hasTerminal()) {
            return false;
        }
        if (!channel.hasPassedOn("HUP")) {
            Programs.pause(HUP_ON_ITS_WAY_MILLIS);
        }
        return channel.hasPassedOn("HUP");
    }

    private static boolean hasTerminal() {
        try (var _ = new FileInputStream("/dev/tty")) {
            return true;
        } catch (IOException none) {
            return false;
        }
    }
}
