package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.platform.HostPackages;
import sandvault.session.VaultContext;

/** Where the platform has a package manager for agents, has it provide one before its session starts. */
record HostInstall(Invocation invocation, Agent agent) {
    void ensure() throws IOException {
        VaultContext context = invocation.context();
        Optional<HostPackages> manager = context.platform().hostPackages();
        Optional<String> name = agent.install().brew();
        if (manager.isEmpty()
                || name.isEmpty()
                || invocation.isInsideSession()
                || invocation.line().has(Option.NATIVE_INSTALL)) {
            return;
        }
        HostPackages packages = manager.get();
        // Homebrew has only the latest version.
        boolean pinnedInside = agent.version().isPresent() && agent.install().isPossibleInside();
        if (!packages.provides(agent.command()) && packages.isAvailable() && !pinnedInside && !sandboxHasOne()) {
            if (invocation.line().has(Option.NO_BUILD)) {
                throw new Failure(agent.title() + " is not installed, and --no-build forbids a change.");
            }
            Files.createDirectories(context.host().stateFolder());
            Lock.holding(
                    context.host().buildLock(),
                    () -> invocation.console().notice("waiting for another sv to finish installing"),
                    () -> {
                        if (!packages.provides(agent.command())) {
                            packages.install(name.get(), context.userPrograms(), invocation.console());
                        }
                    });
        }
        packages.prepare(agent.command(), agent.install().brewHelpers(), context.userPrograms());
    }

    /** Asked in a session without the user's set-up, whose hooks would else run twice. */
    private boolean sandboxHasOne() throws IOException {
        return new HelperSession(invocation)
                .deliver(List.of("has", agent.name()), List.of())
                .equals("true");
    }
}
