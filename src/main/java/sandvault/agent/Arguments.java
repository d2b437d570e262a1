package sandvault.agent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import sandvault.config.Agent;

/**
 * An agent's arguments: its switches, notes and hooks, less what the user has said already, and then the user's own.
 *
 * @param switches those that were added, with no value that could be a key
 * @param declined whether the user gave a switch that excludes one of ours
 */
record Arguments(List<String> words, List<String> switches, boolean declined) {
    private static final String NOTES = "{notes}";

    static Arguments of(Agent agent, List<String> given, Placeholders placeholders) {
        return of(agent, given, List.of(), List.of(), placeholders);
    }

    static Arguments of(
            Agent agent, List<String> given, List<String> forKeys, List<String> forHooks, Placeholders placeholders) {
        if (isSubcommand(agent, given)) {
            return new Arguments(given, List.of(), false);
        }
        int start = !given.isEmpty() && agent.switches().follow().contains(given.getFirst()) ? 1 : 0;
        var words = new ArrayList<>(given.subList(0, start));
        var own = new ArrayList<>(given.subList(start, given.size()));
        var switches = new ArrayList<String>();
        for (List<String> group : groups(agent.switches().args())) {
            if (find(name(group), own) < 0 && !conflicts(agent, group, own)) {
                group.forEach(word -> words.add(placeholders.fill(word)));
                boolean plain = group.size() == 2 && group.getLast().matches("[a-z]{1,10}");
                switches.add(plain ? String.join(" ", group) : group.getFirst().split("=", -1)[0]);
            }
        }
        for (List<String> group : groups(forKeys)) {
            if (fitsBeside(agent, group, own)) {
                group.forEach(word -> words.add(placeholders.fill(word)));
            }
        }
        for (List<String> group : groups(agent.notes().args())) {
            int at = agent.notes().repeats() ? -1 : find(name(group), own);
            if (at < 0 && !conflicts(agent, group, own)) {
                group.forEach(word -> words.add(placeholders.fill(word)));
            } else if (at >= 0 && group.equals(List.of(group.getFirst(), NOTES))) {
                // Only the last would count, so the notes join the user's text.
                int text = own.get(at).equals(group.getFirst()) ? at + 1 : at;
                if (text < own.size() && !own.get(text).contains(placeholders.fill(NOTES))) {
                    own.set(text, own.get(text) + "\n\n" + placeholders.fill(NOTES));
                }
            }
        }
        // The settings' args can load the user's own hooks too, and a wrapper passes ours on to a second launcher.
        List<String> others = Stream.concat(words.stream(), own.stream()).toList();
        for (List<String> group : groups(forHooks)) {
            List<String> filled = group.stream().map(placeholders::fill).toList();
            if (fitsBeside(agent, group, others) && Collections.indexOfSubList(others, filled) < 0) {
                words.addAll(filled);
            }
        }
        words.addAll(own);
        return new Arguments(
                words,
                switches.stream().filter(word -> word.startsWith("-")).toList(),
                groups(agent.switches().args()).stream().anyMatch(group -> conflicts(agent, group, given)));
    }

    static boolean isSubcommand(Agent agent, List<String> given) {
        return !given.isEmpty() && agent.switches().subcommands().contains(given.getFirst());
    }

    /** The words that make a difference to the result when the user gives one, alone or before an equals sign. */
    static List<String> namesThatMatter(Agent agent, List<String> forKeys) {
        var names = new LinkedHashSet<>(agent.switches().subcommands());
        names.addAll(agent.switches().follow());
        agent.switches().conflicts().values().forEach(names::addAll);
        for (List<String> args : List.of(
                agent.switches().args(),
                forKeys,
                agent.notes().args(),
                agent.hooks().args())) {
            groups(args).forEach(group -> names.add(name(group)));
        }
        return names.stream()
                .filter(name -> !name.isEmpty())
                .map(name -> name.replaceFirst("=$", ""))
                .toList();
    }

    /** Each switch with its values. */
    private static List<List<String>> groups(List<String> args) {
        var groups = new ArrayList<List<String>>();
        for (String word : args) {
            if (groups.isEmpty() || word.startsWith("-")) {
                groups.add(new ArrayList<>());
            }
            groups.getLast().add(word);
        }
        return groups;
    }

    /** What makes two the same. {@code -c key=value} is known by its key, and plain words are never the same. */
    private static String name(List<String> group) {
        if (!group.getFirst().startsWith("-")) {
            return "";
        }
        boolean keyed = group.size() == 2 && group.getLast().matches("(?s)[\\w.]+=.*");
        return keyed
                ? group.getLast().split("=", -1)[0] + "="
                : group.getFirst().split("=", -1)[0];
    }

    /** The user's own {@code -c key=value} stands. Any other switch may come twice, unless it is listed as a conflict. */
    private static boolean fitsBeside(Agent agent, List<String> group, List<String> own) {
        return (!name(group).endsWith("=") || find(name(group), own) < 0) && !conflicts(agent, group, own);
    }

    private static boolean conflicts(Agent agent, List<String> group, List<String> own) {
        return agent.switches().conflicts().getOrDefault(name(group), List.of()).stream()
                .anyMatch(other -> find(other, own) >= 0);
    }

    /** The last place of a switch before any {@code --}, or -1. */
    private static int find(String name, List<String> words) {
        int found = -1;
        for (int i = 0; i < words.size() && !words.get(i).equals("--") && !name.isEmpty(); i++) {
            if (words.get(i).equals(name) || words.get(i).startsWith(name.endsWith("=") ? name : name + "=")) {
                found = i;
            }
        }
        return found;
    }
}
