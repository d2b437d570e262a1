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
import sandvault.home.UserSetup;
import sandvault.ios.Simulator;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Signals;
import sandvault.session.Ending;
import sandvault.session.Extension;
import sandvault.session.Request;
import sandvault.session.Session;
import sandvault.session.StartFolder;
import sandvault.session.SudoTransport;
import sandvault.session.VaultContext;
import sandvault.ssh.SshSession;
import sandvault.ssh.SshTransport;

/** {@code sv shell} and the agents. */
record RunCommand(Invocation invocation, Optional<Agent> agent) {
    int run() throws IOException {
        VaultContext context = invocation.context();
        StartFolder start = start();
        var recorder = new Recorder(invocation, agent, start);
        Session session = session(start, recorder);
        context.warnOfShares(invocation.console());
        new Setup(invocation).ensure();
        if (invocation.isInsideSession()) {
            session.handToLauncher();
            return 0;
        }
        if (agent.isPresent()) {
            new HostInstall(invocation, agent.get()).ensure();
        }
        if (wantsSimulator()) {
            askAboutSimulator();
        }
        Ending ending = new Ending(1, Ending.Interrupt.NOBODY);
        try {
            ending = invocation.line().has(Option.SSH) ? overSsh(session) : session.run(new SudoTransport(context));
            if (ending.outputStalled() && invocation.console().hasOneDestination()) {
                invocation.console().mute();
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
        return StartFolder.resolve(invocation.line().operands().stream().findFirst(), invocation.context());
    }

    Session session(StartFolder start, Recorder recorder) throws IOException {
        CommandLine line = invocation.line();
        var request = new Request(
                start,
                line.arguments(),
                invocation.isConfined(),
                line.verbosity(),
                invocation.console().isTerminal(),
                extensions(recorder));
        return new Session(invocation.context(), request, invocation.console());
    }

    private List<Extension> extensions(Recorder recorder) throws IOException {
        CommandLine line = invocation.line();
        boolean mayInstall = !line.has(Option.NO_BUILD);
        var extensions = new ArrayList<Extension>(
                List.of(new UserSetup(), new Launchers(agent, line.has(Option.NATIVE_INSTALL), !mayInstall)));
        NetworkOptions.access(invocation, agent, invocation.context().settings().keys(), recorder.traffic)
                .ifPresent(extensions::add);
        if (line.has(Option.SSH) && !invocation.isInsideSession()) {
            extensions.add(new SshSession(invocation.console().hasOneDestination()));
        }
        if (line.wantsBrowser()) {
            Browser.Kind named = line.has(Option.CHROME) ? Browser.Kind.CHROME : Browser.Kind.LIGHTPANDA;
            extensions.add(
                    new Browser(line.has(Option.BROWSER) ? Browser.Kind.ANY : named, invocation.console(), mayInstall));
        }
        if (wantsSimulator()) {
            if (!invocation.context().platform().hasSimulators()) {
                throw new Failure("the iOS Simulator exists only on macOS.");
            }
            if (invocation.isInsideSession()) {
                throw new Failure("a session cannot start a simulator. Start the session itself with --ios.");
            }
            extensions.add(new Simulator(line.has(Option.IOS_GUI), mayInstall, invocation.console()));
        }
        if (invocation.isInsideSession()) {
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
        boolean terminal = (agent.isPresent() || invocation.line().arguments().isEmpty())
                && invocation.console().readsTerminal();
        return session.run(new SshTransport(
                invocation.context(), terminal, !invocation.line().has(Option.NO_BUILD)));
    }

    private boolean wantsSimulator() {
        return invocation.line().has(Option.IOS) || invocation.line().has(Option.IOS_GUI);
    }

    private void askAboutSimulator() throws IOException {
        Path consent = Simulator.consentFile(invocation.context().host());
        if (Files.exists(consent)) {
            return;
        }
        invocation.console().notice(Simulator.WARNING);
        if (!invocation.line().has(Option.YES)) {
            if (!invocation.console().readsTerminal()) {
                throw new Failure("agree to that once, in a terminal or with --yes.");
            }
            if (!invocation.console().confirm("Allow that, now and from now on?")) {
                throw new Failure("no simulator was started");
            }
        }
        Files.createDirectories(Disk.parent(consent));
        Disk.replace(consent, "format 1\n", 0600);
    }

    private void exportTranscripts() {
        try {
            var export = new Export(invocation.context());
            if (export.choice().orElse(false)) {
                export.refresh(invocation.console());
            }
        } catch (IOException | Failure e) {
            // The status is the program's.
            invocation.console().notice("cannot copy the transcripts for agentsview: " + e.getMessage());
        }
    }
}
