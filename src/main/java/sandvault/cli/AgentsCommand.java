package sandvault.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import sandvault.agent.AgentInstaller;
import sandvault.agent.Import;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.guest.Helper;
import sandvault.launch.HelperSession;
import sandvault.launch.Launcher;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Parcel;
import sandvault.os.Text;

record AgentsCommand(Invocation invocation) {
    private static final int MAX_NAMED = 20;

    int runOnHost() throws IOException {
        Optional<Agent> agent = agent();
        if (isImport()) {
            return importFor(agent.orElseThrow());
        }
        List<String> task = task(agent);
        invocation.setup().ensure();
        String answer;
        try (var _ = invocation.console().progress("", Duration.ofSeconds(1))) {
            Launcher launcher = invocation.launcher(agent.map(AgentSummary::of));
            answer = agent.isPresent()
                    ? HelperSession.install(launcher, task)
                    : HelperSession.askAsLaunch(launcher, task);
        }
        invocation.console().print(Text.printable(answer));
        return 0;
    }

    void runInSession() throws IOException {
        Optional<Agent> agent = agent();
        if (isImport()) {
            throw new Failure("a session cannot read the host's files. Run `sv agents import` on the host.");
        }
        Helper.run(task(agent), invocation.context(), invocation.console());
    }

    /** Empty if the agents are to be listed. */
    private Optional<Agent> agent() throws IOException {
        List<String> words = invocation.line().operands();
        if (words.isEmpty()) {
            return Optional.empty();
        }
        if (words.size() != 2 || !Set.of("update", "import").contains(words.getFirst())) {
            throw new Failure("use `sv agents`, `sv agents update NAME[@VERSION]` or `sv agents import NAME`.");
        }
        return Optional.of(invocation
                .context()
                .agents()
                .require(isImport() ? words.getLast() : words.getLast().split("@", 2)[0]));
    }

    private boolean isImport() {
        return invocation.line().operands().indexOf("import") == 0;
    }

    /** For the helper inside, where the agents are. */
    private List<String> task(Optional<Agent> updated) {
        String form = invocation.line().has(Option.JSON) ? "json" : "table";
        if (updated.isEmpty()) {
            return List.of("list", form);
        }
        Optional<String> version = Stream.of(
                        invocation.line().operands().getLast().split("@", 2))
                .skip(1)
                .findFirst();
        AgentInstaller.checkUpdate(updated.get(), version);
        return CommandLine.joined(
                List.of("update", form, updated.get().name()), version.stream().toList());
    }

    private int importFor(Agent agent) throws IOException {

        var found = new Import(agent, invocation.context());
        List<String> names = found.entries().stream().map(Parcel.Entry::name).toList();
        if (!names.isEmpty()) {
            invocation.setup().ensure();
            new HelperSession(invocation.context(), invocation.console())
                    .deliver(List.of("import", agent.name()), found.entries());
        }
        if (invocation.line().has(Option.JSON)) {
            invocation
                    .console()
                    .print(Json.document(new TreeMap<>(Map.of(
                            "copied", names, "left_out", found.leftOut(), "not_imported", found.notImported()))));
            return 0;
        }
        names.forEach(name -> invocation.console().print(Text.printable(name) + "\n"));
        found.leftOut().forEach(reason -> invocation.console().notice("left out " + reason));
        if (!found.notImported().isEmpty()) {
            invocation
                    .console()
                    .notice("also staying behind: " + Text.some(found.notImported(), MAX_NAMED)
                            + ". `import` in the agent's settings lists what is copied.");
        }
        if (names.isEmpty()) {
            invocation
                    .console()
                    .notice(invocation.context().host().home() + " has nothing to copy for " + agent.title());
        }
        return 0;
    }
}
