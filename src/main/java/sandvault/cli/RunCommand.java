package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.AgentStarts;
import sandvault.agent.Launchers;
import sandvault.agentsview.Export;
import sandvault.browser.Browser;
import sandvault.config.Agent;
import sandvault.home.OwnSetUp;
import sandvault.ios.Simulator;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Signals;
import sandvault.session.Ending;
import sandvault.session.Extension;
import sandvault.session.Request;
import sandvault.session.Sandbox;
import sandvault.session.Session;
import sandvault.session.StartFolder;
import sandvault.session.SudoTransport;
import sandvault.ssh.LastingSession;
import sandvault.ssh.SshTransport;

/** {@code sv shell} and the agents. */
record RunCommand(Call call, Optional<Agent> agent) {
    int run() throws IOException {
        Sandbox sandbox = call.sandbox();
        StartFolder start = start();
        var recorder = new Recorder(call, agent, start);
        Session session = session(start, recorder);
        sandbox.warnOfShares(call.console());
        new Setup(call).ensure();
        if (call.isInsideSession()) {
            session.handToLauncher();
            return 0;
        }
        if (agent.isPresent()) {
            new HostInstall(call, agent.get()).ensure();
        }
        if (wantsSimulator()) {
            askAboutSimulator();
        }
        Ending ending = new Ending(1, Ending.Interrupt.NOBODY);
        try {
            ending = call.line().has(Option.SSH) ? overSsh(session) : session.run(new SudoTransport(sandbox));
            if (ending.outputStalled() && call.console().hasOneDestination()) {
                call.console().mute();
            }
        } finally {
            recorder.finish(ending.status());
        }
        exportTranscripts();
        if (ending.interrupt() != Ending.Interrupt.NOBODY) {
            Signals.dieOfInterrupt(ending.interrupt() == Ending.Interrupt.THE_CALLERS_JOB);
        }
        return ending.status();
    }

    StartFolder start() throws IOException {
        return StartFolder.resolve(call.line().operands().stream().findFirst(), call.sandbox());
    }

    Session session(StartFolder start, Recorder recorder) throws IOException {
        CommandLine line = call.line();
        var request = new Request(
                start,
                line.arguments(),
                call.isConfined(),
                line.verbosity(),
                call.console().isTerminal(),
                extensions(recorder));
        return new Session(call.sandbox(), request, call.console());
    }

    private List<Extension> extensions(Recorder recorder) throws IOException {
        CommandLine line = call.line();
        boolean mayInstall = !line.has(Option.NO_BUILD);
        var extensions = new ArrayList<Extension>(
                List.of(new OwnSetUp(), new Launchers(agent, line.has(Option.NATIVE_INSTALL), !mayInstall)));
        NetworkOptions.access(call, agent, call.sandbox().settings().keys(), recorder.traffic)
                .ifPresent(extensions::add);
        if (line.has(Option.SSH) && !call.isInsideSession()) {
            extensions.add(new LastingSession(call.console().hasOneDestination()));
        }
        if (line.wantsBrowser()) {
            Browser.Kind named = line.has(Option.CHROME) ? Browser.Kind.CHROME : Browser.Kind.LIGHTPANDA;
            extensions.add(
                    new Browser(line.has(Option.BROWSER) ? Browser.Kind.ANY : named, call.console(), mayInstall));
        }
        if (wantsSimulator()) {
            if (!call.sandbox().platform().hasSimulators()) {
                throw new Failure("the iOS Simulator exists only on macOS.");
            }
            if (call.isInsideSession()) {
                throw new Failure("a session cannot start a simulator. Start the session itself with --ios.");
            }
            extensions.add(new Simulator(line.has(Option.IOS_GUI), mayInstall, call.console()));
        }
        if (call.isInsideSession()) {
            if (line.has(Option.SNAPSHOT)) {
                throw new Failure("a session cannot take a snapshot. Start the session itself with --snapshot.");
            }
            if (line.has(Option.NO_SNAPSHOT)) {
                extensions.add(AgentStarts::doWithoutSnapshot);
            }
            return extensions;
        }
        extensions.add(new AgentStarts(recorder));
        // Last, so that the record has the whole policy, and the snapshot is the latest that it can be.
        extensions.add(recorder);
        return extensions;
    }

    private Ending overSsh(Session session) throws IOException {
        boolean terminal = (agent.isPresent() || call.line().arguments().isEmpty())
                && call.console().readsTerminal();
        return session.run(
                new SshTransport(call.sandbox(), terminal, !call.line().has(Option.NO_BUILD)));
    }

    private boolean wantsSimulator() {
        return call.line().has(Option.IOS) || call.line().has(Option.IOS_GUI);
    }

    private void askAboutSimulator() throws IOException {
        Path consent = Simulator.consentFile(call.sandbox().host());
        if (Files.exists(consent)) {
            return;
        }
        call.console().notice(Simulator.WARNING);
        if (!call.line().has(Option.YES)) {
            if (!call.console().readsTerminal()) {
                throw new Failure("agree to that once, in a terminal or with --yes.");
            }
            if (!call.console().confirm("Allow that, now and from now on?")) {
                throw new Failure("no simulator was started");
            }
        }
        Files.createDirectories(Disk.parent(consent));
        Disk.replace(consent, "format 1\n", 0600);
    }

    private void exportTranscripts() {
        try {
            var export = new Export(call.sandbox());
            if (export.choice().orElse(false)) {
                export.refresh(call.console());
            }
        } catch (IOException | Failure e) {
            // The status is the program's.
            call.console().notice("cannot copy the transcripts for agentsview: " + e.getMessage());
        }
    }
}
