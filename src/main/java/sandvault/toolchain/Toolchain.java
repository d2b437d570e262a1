package sandvault.toolchain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Fields;
import sandvault.os.Image;
import sandvault.policy.Policy;
import sandvault.vault.Host;

/** One entry of {@code toolchains.properties}, which describes its fields, with its places as this user has them. */
public final class Toolchain {
    private final Map<String, String> fields;
    private final Host host;
    private final Map<String, Optional<Path>> places = new HashMap<>();

    private Toolchain(Map<String, String> fields, Host host) {
        this.fields = fields;
        this.host = host;
    }

    public static List<Toolchain> all(Image image, Host host) throws IOException {
        Properties file = Fields.read(image.toolchains());
        var byName = new TreeMap<String, Toolchain>();
        for (String key : file.stringPropertyNames()) {
            int dot = key.indexOf('.');
            byName.computeIfAbsent(key.substring(0, dot), _ -> new Toolchain(new TreeMap<>(), host))
                    .fields
                    .put(key.substring(dot + 1), file.getProperty(key));
        }
        return List.copyOf(byName.values());
    }

    public String title() {
        return fields.getOrDefault("title", "");
    }

    /** The folders to share that exist, as the user spells them. */
    public List<Path> folders() {
        var folders = new ArrayList<Path>();
        for (String template : list("share")) {
            expand(template).filter(Files::isDirectory).ifPresent(folders::add);
        }
        return folders;
    }

    public List<String> except() {
        return list("except");
    }

    /** Those of its single programs that are on the user's PATH. */
    public List<Path> programs() {
        var programs = new ArrayList<Path>();
        for (String name : list("programs")) {
            SearchPath.of(host).find(name).ifPresent(programs::add);
        }
        return programs;
    }

    /** The real paths of the credential files that exist. */
    List<Path> credentials() throws IOException {
        var files = new ArrayList<Path>();
        for (String template : list("credentials")) {
            String[] aroundStar = template.split("\\*", 2);
            for (Path start : expand(aroundStar[0]).stream().toList()) {
                for (Path entry : aroundStar.length == 1 ? List.of(start) : listIfReadable(start)) {
                    Path file = aroundStar.length == 1 ? entry : Path.of(entry + aroundStar[1]);
                    if (Files.isRegularFile(file)) {
                        files.add(Disk.real(file));
                    }
                }
            }
        }
        return files;
    }

    /** One whose value is a place is left out unless the session can see that. */
    Map<String, String> variables(Policy policy, Optional<Path> project) {
        var variables = new TreeMap<String, String>();
        for (var field : fields.entrySet()) {
            if (!field.getKey().startsWith("set.")) {
                continue;
            }
            String name = field.getKey().substring("set.".length());
            String value = field.getValue();
            if (!value.startsWith("{")) {
                variables.put(name, value);
                continue;
            }
            Optional<Path> place = value.equals("{project}") ? project : expand(value);
            if (place.isPresent() && policy.shows(Disk.real(place.get()))) {
                variables.put(name, place.get().toString());
            }
        }
        for (String name : list("pass")) {
            if (!host.variable(name).isEmpty()) {
                variables.put(name, host.variable(name));
            }
        }
        return variables;
    }

    /** The user's file that chooses versions, and the path of its copy from the account's home. */
    Optional<Map.Entry<Path, String>> versionsFile() {
        List<String> sourceAndCopy = list("versions");
        return sourceAndCopy.isEmpty()
                ? Optional.empty()
                : expand(sourceAndCopy.getFirst()).map(source -> Map.entry(source, sourceAndCopy.getLast()));
    }

    private List<String> list(String field) {
        var items = new ArrayList<String>();
        for (String item : fields.getOrDefault(field, "").split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }

    private Optional<Path> expand(String template) {
        int slash = (template + "/").indexOf('/');
        String first = template.substring(0, slash);
        String rest = template.substring(slash);
        if (first.startsWith("{")) {
            return place(first.substring(1, first.length() - 1)).map(place -> Path.of(place + rest));
        }
        String start = first.equals("~") ? host.home().toString() : host.variable(first.substring(1));
        return start.startsWith("/") ? Optional.of(Path.of(start + rest).normalize()) : Optional.empty();
    }

    private Optional<Path> place(String name) {
        if (!places.containsKey(name)) {
            places.put(name, firstThatExists(list("place." + name)));
        }
        return places.getOrDefault(name, Optional.empty());
    }

    private Optional<Path> firstThatExists(List<String> candidates) {
        for (String candidate : candidates) {
            Optional<Path> place = candidate.contains(":") ? aboveProgram(candidate) : expand(candidate);
            if (place.isPresent() && Files.exists(place.get())) {
                return place;
            }
        }
        return Optional.empty();
    }

    private Optional<Path> aboveProgram(String candidate) {
        String[] programAndMark = candidate.split(":", 2);
        return SearchPath.of(host)
                .find(programAndMark[0])
                .map(program -> Disk.parent(Disk.parent(Disk.real(program))))
                .filter(folder -> Files.exists(folder.resolve(programAndMark[1])));
    }

    private static List<Path> listIfReadable(Path folder) throws IOException {
        return Files.isReadable(folder) ? Disk.list(folder) : List.of();
    }
}
