package sandvault.policy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A policy as lines of text, so that a session can be asked about its own. */
public final class PolicyText {
    private PolicyText() {}

    public static String of(Policy policy) {
        var text = new StringBuilder(line("confined", policy.confined()));
        for (Rule rule : policy.rules()) {
            text.append(line("rule", rule.path(), rule.access(), rule.reason(), rule.source(), rule.origin()));
        }
        for (Restriction restriction : policy.restrictions()) {
            text.append(line("restriction", restriction.feature(), restriction.reason(), restriction.source()));
        }
        for (Allowance allowance : policy.allowances()) {
            text.append(of(allowance));
        }
        for (Path path : policy.watched()) {
            text.append(line("watched", path));
        }
        Limits limits = policy.limits();
        return text
                + of(policy.network())
                + of(limits.caps())
                + line("limits", limits.processes(), limits.temporaryMb(), limits.source(), limits.temporarySource());
    }

    /** Not a switch, for which the JVM would generate a class at every launch. */
    private static String of(Allowance allowance) {
        if (allowance instanceof Allowance.Symlink symlink) {
            return line("allowance", "symlink", symlink.path(), symlink.target());
        }
        if (allowance instanceof Allowance.PrivateGit git) {
            return line("allowance", "private-git", git.repository(), git.folder(), git.mounted());
        }
        if (allowance instanceof Allowance.GitHub hub) {
            return line(
                    "allowance",
                    "github",
                    hub.url(),
                    hub.origin(),
                    hub.originPrefix(),
                    String.join(" ", hub.others()),
                    String.join(" ", hub.push()),
                    hub.source());
        }
        if (allowance instanceof Allowance.Containers containers) {
            return line("allowance", "containers", containers.source());
        }
        if (allowance instanceof Allowance.ContainerFiles) {
            return line("allowance", "container-files");
        }
        return allowance instanceof Allowance.Listing listing
                ? line("allowance", "listing", listing.folder())
                : line("allowance", "launch-services");
    }

    private static String of(Caps caps) {
        return caps.areSet()
                ? line("caps", caps.memoryMb(), caps.cpuPercent(), caps.memorySource(), caps.cpuSource())
                : "";
    }

    private static String of(Network network) {
        var text = new StringBuilder(line("mode", network.mode().name(), network.source()));
        for (Network.Grant grant : network.grants()) {
            text.append(line("grant", grant.pattern(), grant.reason(), grant.source()));
        }
        for (Network.Port port : network.ports()) {
            text.append(line("port", port.number(), port.use(), port.source()));
        }
        return text.toString();
    }

    /** Whether the text is complete, which a file that is still being written is not. The limits are the last line. */
    public static boolean isWhole(String text) {
        return text.contains("\nlimits\t") && text.endsWith("\n");
    }

    public static Policy parse(String text) {
        List<Rule> rules = rows(text, "rule").map(PolicyText::parseRule).toList();
        return new Policy(
                rules,
                rows(text, "confined").anyMatch(row -> row[1].equals("true")),
                parseNetwork(text),
                rows(text, "limits")
                        .map(row -> new Limits(
                                Long.parseLong(row[1]),
                                Long.parseLong(row[2]),
                                row[3],
                                row[row.length - 1],
                                parseCaps(text)))
                        .findFirst()
                        .orElse(Limits.USUAL),
                rows(text, "restriction")
                        .map(row -> new Restriction(Restriction.Feature.valueOf(row[1]), row[2], row[3]))
                        .toList(),
                rows(text, "allowance").map(PolicyText::parseAllowance).toList(),
                rows(text, "watched").map(row -> Path.of(row[1])).toList());
    }

    private static Caps parseCaps(String text) {
        return rows(text, "caps")
                .map(row -> new Caps(Long.parseLong(row[1]), Long.parseLong(row[2]), row[3], row[4]))
                .findFirst()
                .orElse(Caps.NONE);
    }

    private static HostPattern parsePattern(String text) {
        return text.equals(HostPattern.ANY_PUBLIC_HOST.toString())
                ? HostPattern.ANY_PUBLIC_HOST
                : HostPattern.parse(text).orElseThrow();
    }

    /** In older records a rule has no origin. */
    private static Rule parseRule(String[] row) {
        var rule = new Rule(Path.of(row[1]), Access.valueOf(row[2]), row[3], Source.valueOf(row[4]));
        return row.length > 5 ? rule.from(row[5]) : rule;
    }

    private static Allowance parseAllowance(String[] row) {
        return switch (row[1]) {
            case "listing" -> new Allowance.Listing(Path.of(row[2]));
            case "symlink" -> new Allowance.Symlink(Path.of(row[2]), Path.of(row[3]));
            case "private-git" -> new Allowance.PrivateGit(Path.of(row[2]), Path.of(row[3]), row[4].equals("true"));
            case "github" -> new Allowance.GitHub(row[2], row[3], row[4], words(row[5]), words(row[6]), row[7]);
            case "containers" -> new Allowance.Containers(row[2]);
            case "container-files" -> new Allowance.ContainerFiles();
            default -> new Allowance.LaunchServices();
        };
    }

    private static List<String> words(String field) {
        return field.isEmpty() ? List.of() : List.of(field.split(" "));
    }

    private static Network parseNetwork(String text) {
        List<Network.Grant> grants = rows(text, "grant")
                .map(row -> new Network.Grant(parsePattern(row[1]), row[2], row[3]))
                .toList();
        List<Network.Port> ports = rows(text, "port")
                .map(row -> new Network.Port(Integer.parseInt(row[1]), Network.Use.valueOf(row[2]), row[3]))
                .toList();
        return rows(text, "mode")
                .map(row -> new Network(Network.Mode.valueOf(row[1]), row[2], grants, ports))
                .findFirst()
                .orElse(Network.OPEN);
    }

    private static String line(String kind, Object... fields) {
        var line = new StringBuilder(kind);
        for (Object field : fields) {
            line.append('\t')
                    .append(field.toString()
                            .replace("%", "%25")
                            .replace("\n", "%0A")
                            .replace("\t", "%09"));
        }
        return line + "\n";
    }

    private static Stream<String[]> rows(String text, String kind) {
        return Stream.of(text.split("\n"))
                .filter(line -> line.startsWith(kind + "\t"))
                .map(line -> Stream.of(line.split("\t", -1))
                        .map(field ->
                                field.replace("%09", "\t").replace("%0A", "\n").replace("%25", "%"))
                        .toArray(String[]::new));
    }
}
