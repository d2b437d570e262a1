package sandvault.launch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.browser.Browser;
import sandvault.browser.Lightpanda;
import sandvault.config.Agent;
import sandvault.ios.Simulator;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Prompter;
import sandvault.platform.HostPackages;
import sandvault.session.VaultContext;

/** What has to be installed or agreed to on the host before a session can start. */
record HostPreparation(VaultContext context, LaunchOptions options, Prompter prompter) {
    void ensure() throws IOException {
        if (context.vault().scope().project().isPresent()) {
            makeWorkspaceParts();
        }
        Optional<HostPackages> packages = context.platform().system().hostPackages();
        if (packages.isPresent() && options.agent().isPresent() && !options.installInside()) {
            provide(context.agents().require(options.agent().get().name()), packages.get());
        }
        if (options.simulator().isPresent()) {
            askAboutSimulator();
        }
        if (options.browser().filter(kind -> kind != Browser.Kind.CHROME).isPresent()
                && options.setup().mayChange()) {
            Lightpanda.install(context, prompter);
        }
    }

    /** A session in a project cannot make these, and would not see them if they were made later. */
    private void makeWorkspaceParts() {
        for (Path folder : List.of(context.vault().userFolder(), context.vault().copiedFiles())) {
            try {
                if (!Files.exists(folder, NOFOLLOW_LINKS)) {
                    Files.createDirectory(folder);
                }
            } catch (IOException e) {
                prompter.step("cannot make " + folder + ": " + Failure.of(e).text());
            }
        }
    }

    /** Where the platform has a package manager for agents, has it provide this one. */
    private void provide(Agent agent, HostPackages packages) throws IOException {
        Optional<String> name = agent.install().brew();
        if (name.isEmpty()) {
            return;
        }
        // Homebrew has only the latest version.
        boolean pinnedInside = agent.version().isPresent() && agent.install().isPossibleInside();
        if (!packages.provides(agent.command()) && packages.isAvailable() && !pinnedInside && !sandboxHas(agent)) {
            if (!options.setup().mayChange()) {
                throw new Failure(agent.title() + " is not installed, and --no-build forbids a change.");
            }
            Files.createDirectories(context.host().stateFolder());
            Lock.holding(
                    context.host().buildLock(),
                    () -> prompter.notice("waiting for another sv to finish installing"),
                    () -> {
                        if (!packages.provides(agent.command())) {
                            packages.install(name.get(), context.userPrograms(), prompter);
                        }
                    });
        }
        packages.prepare(agent.command(), agent.install().brewHelpers(), context.userPrograms());
    }

    /** Asked in a session without the user's set-up, whose hooks would else run twice. */
    private boolean sandboxHas(Agent agent) throws IOException {
        return new HelperSession(context, prompter)
                .deliver(List.of("has", agent.name()), List.of())
                .equals("true");
    }

    private void askAboutSimulator() throws IOException {
        Path consent = Simulator.consentFile(context.host());
        if (Files.exists(consent)) {
            return;
        }
        prompter.notice(Simulator.WARNING);
        if (!options.assumeYes()) {
            if (!prompter.readsTerminal()) {
                throw new Failure("agree to that once, in a terminal or with --yes.");
            }
            if (!prompter.confirm("Allow that, now and from now on?")) {
                throw new Failure("no simulator was started");
            }
        }
        Files.createDirectories(Disk.parent(consent));
        Disk.replace(consent, "format 1\n", 0600);
    }
}
