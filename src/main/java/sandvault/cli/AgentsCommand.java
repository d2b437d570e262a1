package sandvault.cli;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import sandvault.agent.AgentInstaller;
import sandvault.agent.Import;
import sandvault.config.Agent;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Parcel;
import sandvault.os.Text;

record AgentsCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> words = invocation.line().operands();
        String form = invocation.line().has(Option.JSON) ? "json" : "table";
        if (words.isEmpty()) {
            return inside(List.of("list", form), Optional.empty());
        }
        if (words.size() != 2 || !Set.of("update", "import").contains(words.getFirst())) {
            throw new Failure("use `sv agents`, `sv agents update NAME[@VERSION]` or `sv agents import NAME`.");
        }
        if (words.getFirst().equals("import")) {
            return importFor(invocation.context().agents().require(words.getLast()));
        }
        String[] nameAndVersion = words.getLast().split("@", 2);
        Agent agent = invocation.context().agents().require(nameAndVersion[0]);
        Optional<String> version = Arrays.stream(nameAndVersion).skip(1).findFirst();
        AgentInstaller.checkUpdate(agent, version);
        return inside(
                Stream.concat(Stream.of("update", form, agent.name()), version.stream())
                        .toList(),
                Optional.of(agent));
    }

    private int inside(List<String> task, Optional<Agent> agent) throws IOException {
        new Setup(invocation).ensure();
        if (invocation.isInsideSession()) {
            Helper.run(task, invocation.context(), invocation.console());
        } else {
            invocation.console().print(Text.printable(new HelperSession(invocation).ask(task, agent)));
        }
        return 0;
    }

    private int importFor(Agent agent) throws IOException {
        if (invocation.isInsideSession()) {
            throw new Failure("a session cannot read the host's files. Run `sv agents import` on the host.");
        }
        var found = new Import(agent, invocation.context());
        List<String> names = found.entries().stream().map(Parcel.Entry::name).toList();
        if (!names.isEmpty()) {
            new Setup(invocation).ensure();
            new HelperSession(invocation).deliver(List.of("import", agent.name()), found.entries());
        }
        if (invocation.line().has(Option.JSON)) {
            invocation
                    .console()
                    .print(Json.document(new TreeMap<>(Map.of("copied", names, "left_out", found.leftOut()))));
            return 0;
        }
        names.forEach(name -> invocation.console().print(Text.printable(name) + "\n"));
        found.leftOut().forEach(reason -> invocation.console().notice("left out " + reason));
        if (names.isEmpty()) {
            invocation
                    .console()
                    .notice(invocation.context().host().home() + " has nothing to copy for " + agent.title());
        }
        return 0;
    }
}
