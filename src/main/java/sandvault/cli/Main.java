package sandvault.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import sandvault.browser.Browser;
import sandvault.config.Agent;
import sandvault.config.Spelling;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Text;
import sandvault.platform.Platform;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

public final class Main {
    private Main() {}

    interface Work {
        int run() throws IOException;
    }

    public static void main(String[] arguments) {
        exitAfter(work(List.of(arguments)));
    }

    static String version() {
        return Main.class.getPackage().getImplementationVersion();
    }

    static Work work(List<String> arguments) {
        return () -> run(arguments, Host.current(), Platform.current());
    }

    static void exitAfter(Work work) {
        int status;
        try {
            status = work.run();
        } catch (Failure failure) {
            status = report(failure);
        } catch (IOException e) {
            status = report(Failure.of(e));
        } catch (UncheckedIOException | InvalidPathException e) {
            status = report(new Failure(String.valueOf(e.getMessage())));
        }
        System.out.flush();
        // Not exit, which looks for a logger first.
        Runtime.getRuntime().halt(status);
    }

    static int run(List<String> arguments, Host host, Platform platform) throws IOException {
        List<String> preset = ShellSplitter.split(host.variable(Host.ARGUMENTS));
        for (String word : CommandLine.joined(preset, arguments)) {
            Text.requireUtf8(word, "an argument");
        }
        var line = CommandLine.parse(preset, arguments, CommandLine.startingVerbosity(host.variable("SV_VERBOSE")));
        var console = new Console(line.verbosity());
        if (line.has(Option.VERSION)) {
            console.print("sv version " + version() + "\n");
            return 0;
        }
        if (line.has(Option.ENDPOINT)) {
            console.print(Text.printable(Browser.endpoint(host)) + "\n");
            return 0;
        }
        if (line.has(Option.HELP) && line.words().indexOf(Command.AGENTSVIEW.toString()) == 0) {
            console.print(AgentsviewCommand.usage(context(line, host, platform)));
            return 0;
        }
        if (line.has(Option.HELP)
                || line.words().indexOf("help") == 0
                || (line.words().isEmpty() && line.arguments().isEmpty() && !line.has(Option.FIX_PERMISSIONS))) {
            console.print(Usage.of(line.words().stream()
                    .filter(word -> !word.equals("help"))
                    .findFirst()
                    .flatMap(Command::named)));
            return 0;
        }
        Invocation invocation = invocation(line, host, platform);
        if (line.vaults().isEmpty()) {
            invocation.context().warnOfIgnoredVariable(console);
        }
        return run(invocation);
    }

    static Invocation invocation(CommandLine line, Host host, Platform platform) throws IOException {
        Command command = Grammar.command(line);
        VaultContext context = context(line, host, platform);
        if (host.isInsideSession() && command.needsHost()) {
            throw new Failure("a session cannot run `sv " + command + "`. Run this on the host.");
        }
        // Broken settings must not keep anyone from finding that out, or from taking access away.
        boolean plain = List.of(
                        Command.UNINSTALL,
                        Command.UNSHARE,
                        Command.DOCTOR,
                        Command.VAULTS,
                        Command.PS,
                        Command.KILL,
                        Command.LOG)
                .contains(command);
        if (plain) {
            return new Invocation(line, context, new Console(line.verbosity()));
        }
        VaultContext configured = SettingsFile.load(context);
        if (VaultsCommand.isCalledAsProfiles(line, configured.agents())) {
            return invocation(line.withWords(List.of(Command.VAULTS.toString())), host, platform);
        }
        return new Invocation(line, new NetworkOptions(line).over(configured), new Console(line.verbosity()));
    }

    private static VaultContext context(CommandLine line, Host host, Platform platform) throws IOException {
        Optional<VaultChoice> choice = line.vault(host);
        VaultName name = choice.map(VaultChoice::vault).orElse(VaultName.DEFAULT);
        VaultContext context = VaultContext.of(platform, host, Image.running(), name);
        if (choice.isPresent() && !name.equals(context.vault().name())) {
            throw new Failure("a session cannot enter another vault (" + choice.get() + "). Run this on the host.");
        }
        return context;
    }

    /** Refuses a call whose words do not go together, and returns the agent that it names. */
    static Optional<Agent> checkedAgent(Invocation invocation) throws IOException {
        Command command = Grammar.command(invocation.line());
        Optional<Agent> agent = command == Command.AGENT ? Optional.of(agent(invocation)) : Optional.empty();
        Grammar.check(invocation.line(), command);
        return agent;
    }

    static int run(Invocation invocation) throws IOException {
        Optional<Agent> agent = checkedAgent(invocation);
        return switch (Grammar.command(invocation.line())) {
            case AGENT, SHELL -> new RunCommand(invocation, agent).run();
            case AGENTS -> new AgentsCommand(invocation).run();
            case CP -> new CopyCommand(invocation).run();
            case POLICY -> new PolicyCommand(invocation).run();
            case CLONE -> new CloneCommand(invocation).run();
            case PULL -> new PullCommand(invocation).run();
            case GIT_SERVE -> new PullCommand(invocation).serve();
            case AGENTSVIEW -> new AgentsviewCommand(invocation).run();
            case DIFF -> new DiffCommand(invocation).run();
            case UNDO -> new UndoCommand(invocation).run();
            case LOG -> new LogCommand(invocation).log();
            case PS -> new LogCommand(invocation).ps();
            case KILL -> new KillCommand(invocation).run();
            case COMPLETION -> new CompletionCommand(invocation).run();
            case KEY -> new KeyCommand(invocation).run();
            case WHY ->
                invocation.line().has(Option.HOST)
                        ? new WhyHostCommand(invocation).run()
                        : new WhyCommand(invocation).run();
            case VERIFY -> new VerifyCommand(invocation).run();
            case DOCTOR -> new DoctorCommand(invocation).run();
            case SHARE -> new ShareCommand(invocation).share();
            case UNSHARE -> new ShareCommand(invocation).unshare();
            case VAULTS -> new VaultsCommand(invocation).run();
            case BUILD -> new BuildCommand(invocation).run();
            case UNINSTALL -> new UninstallCommand(invocation).run();
        };
    }

    private static Agent agent(Invocation invocation) throws IOException {
        String name = invocation.line().words().getFirst();
        Optional<Agent> agent = invocation.context().agents().find(name);
        if (agent.isEmpty()) {
            throw new Failure("unknown command " + name + ". The nearest is "
                    + Spelling.nearest(name, Usage.commands(invocation.context().agents())) + ". See `sv --help`.");
        }
        return agent.get();
    }

    private static int report(Failure failure) {
        if (!failure.text().isEmpty()) {
            new Console(0).notice(failure.text());
        }
        return 1;
    }
}
