package sandvault.agentsview;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tomlj.MutableTomlArray;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import sandvault.config.TomlFile;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.vault.Host;

/**
 * A change to agentsview's settings that adds the copy's folders and touches nothing else.
 *
 * @param keys the names of the settings that change
 */
public record Config(Path file, String before, String after, List<String> keys) {
    private static final String MARK = "\ufeff";

    public static Path file(Host host) {
        String folder = host.variable("AGENTSVIEW_DATA_DIR");
        return (folder.isEmpty()
                        ? host.home().resolve(".agentsview")
                        : host.workingFolder().resolve(folder))
                .resolve("config.toml");
    }

    public static Config propose(Export export) throws IOException {
        Host host = export.context().host();
        Path file = export.context()
                .trust()
                .require(file(host), file(host) + " lies where the sandbox can change it, so sv leaves it alone.")
                .real();
        if (!Files.exists(file) && Files.exists(file.resolveSibling("config.json"))) {
            throw new Failure("agentsview would drop its old config.json once " + file
                    + " exists. Start agentsview once, which converts it.");
        }
        String before = Files.exists(file) ? TomlFile.text(file) : "";
        return edit(file, before, host.home(), export.folder(), export.declined());
    }

    static Config edit(Path file, String before, Path home, Path copy, Set<String> declined) {
        TomlParseResult toml = TomlFile.parse(file, before);
        var keys = new ArrayList<String>();
        var additions = new StringBuilder();
        for (Source source : Source.ALL) {
            String folder = copy.resolve(source.agent()).toString();
            Object value = toml.get(source.key());
            if (value != null && !(value instanceof MutableTomlArray)) {
                throw new Failure(file + ": " + source.key() + " must be a list of folders, so nothing was changed.");
            }
            if (declined.contains(source.key())
                    || (value instanceof MutableTomlArray folders
                            && folders.toList().contains(folder))) {
                continue;
            }
            keys.add(source.key());
            if (value instanceof MutableTomlArray folders) {
                folders.add(folder);
            } else {
                // A list takes the place of the defaults, so it has to repeat them.
                additions.append(Stream.concat(
                                source.defaults().stream()
                                        .map(name -> home.resolve(name).toString()),
                                Stream.of(folder))
                        .map(path -> "\"" + Toml.tomlEscape(path) + "\"")
                        .collect(Collectors.joining(", ", source.key() + " = [", "]\n")));
            }
        }
        return new Config(
                file,
                before,
                keys.isEmpty() ? before : savedLike(before, withOnTop(toml.toToml(), additions.toString())),
                keys);
    }

    public String diff() {
        List<String> old = before.lines().toList();
        // The diff has no context lines, because the file also holds secrets.
        return String.join(
                        "\n",
                        UnifiedDiffUtils.generateUnifiedDiff(
                                file.toString(),
                                file.toString(),
                                old,
                                DiffUtils.diff(old, after.lines().toList()),
                                0))
                + "\n";
    }

    public void write() throws IOException {
        if (!(Files.exists(file) ? TomlFile.text(file) : "").equals(before)) {
            throw new Failure(file + " changed meanwhile, so it was left alone. Run this again.");
        }
        if (!Files.exists(Disk.parent(file))) {
            Disk.chmod(Files.createDirectories(Disk.parent(file)), 0700);
        }
        Disk.replace(file, after, Files.exists(file) ? Disk.mode(file) & 0777 : 0600);
    }

    /** Inserts the additions before every table, and below any opening comments that a blank line sets apart. */
    private static String withOnTop(String text, String additions) {
        Matcher heading = Pattern.compile("(?:[ \\t]*#.*\\n)++[ \\t]*\\n").matcher(text);
        int start = heading.lookingAt() ? heading.end() : 0;
        return text.substring(0, start) + additions + text.substring(start);
    }

    private static String savedLike(String before, String text) {
        return (before.startsWith(MARK) ? MARK : "") + (before.contains("\r\n") ? text.replace("\n", "\r\n") : text);
    }
}
