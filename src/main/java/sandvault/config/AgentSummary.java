package sandvault.config;

import java.util.ArrayList;
import java.util.List;

/**
 * The part of an agent's definition that the host needs for a launch. The image has an index of the built-in agents'
 * summaries, because parsing a TOML file would add a quarter to the time of a launch.
 */
public record AgentSummary(
        String name,
        List<String> aliases,
        boolean isStock,
        List<String> hosts,
        List<Integer> signInPorts,
        List<String> keyVariables) {
    public static AgentSummary of(Agent agent) {
        return new AgentSummary(
                agent.name(),
                agent.aliases(),
                agent.isStock(),
                agent.hosts(),
                agent.signInPorts(),
                agent.keyVariables());
    }

    /** A line for each agent, with a tab between its fields and a space between the items of a list. */
    public static String index(List<Agent> builtIn) {
        var text = new StringBuilder();
        for (Agent agent : builtIn) {
            List<String> ports =
                    agent.signInPorts().stream().map(String::valueOf).toList();
            text.append(String.join(
                            "\t",
                            agent.name(),
                            String.join(" ", agent.aliases()),
                            String.join(" ", agent.hosts()),
                            String.join(" ", ports),
                            String.join(" ", agent.keyVariables()))
                    + "\n");
        }
        return text.toString();
    }

    static List<AgentSummary> parseIndex(String text) {
        var summaries = new ArrayList<AgentSummary>();
        for (String line : text.lines().toList()) {
            String[] fields = line.split("\t", -1);
            List<Integer> ports =
                    items(fields[3]).stream().map(Integer::valueOf).toList();
            summaries.add(
                    new AgentSummary(fields[0], items(fields[1]), true, items(fields[2]), ports, items(fields[4])));
        }
        return summaries;
    }

    private static List<String> items(String field) {
        return field.isEmpty() ? List.of() : List.of(field.split(" "));
    }
}
