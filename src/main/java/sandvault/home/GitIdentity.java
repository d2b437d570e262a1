package sandvault.home;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Programs;
import sandvault.repository.ConfigText;
import sandvault.repository.PlainGitSettings;
import sandvault.vault.Host;

/** The user's name and email address, from their git settings on the host. */
public final class GitIdentity {
    private GitIdentity() {}

    /** Returns the identity as a section of a git configuration file, or an empty string if the user has none. */
    public static String read(Host host) throws IOException {
        String global = host.variable("GIT_CONFIG_GLOBAL");
        List<Path> files = global.isEmpty()
                ? List.of(
                        host.settingsFolder().resolveSibling("git/config"),
                        host.home().resolve(".gitconfig"))
                : List.of(Path.of("/").resolve(global));
        Optional<List<Map.Entry<String, String>>> plain = PlainGitSettings.section("user", files);
        var lines = new StringBuilder();
        for (var setting : plain.isPresent() ? plain.get() : askGit(host)) {
            if (setting.getKey().equals("name") || setting.getKey().equals("email")) {
                lines.append("\t" + setting.getKey() + " = " + ConfigText.quoted(setting.getValue()) + "\n");
            }
        }
        return lines.isEmpty() ? "" : "[user]\n" + lines;
    }

    private static List<Map.Entry<String, String>> askGit(Host host) throws IOException {
        if (Programs.find("git").isEmpty()) {
            return List.of();
        }
        var git =
                Programs.builder(List.of("git", "config", "--includes", "-z", "--get-regexp", "^user\\.(name|email)$"));
        // --global is not used, because it reads only one of the user's two files.
        git.environment()
                .putAll(Map.of("HOME", host.home().toString(), "GIT_CONFIG_NOSYSTEM", "1", "GIT_DIR", "/dev/null"));
        for (String name : List.of("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL")) {
            if (!host.variable(name).isEmpty()) {
                git.environment().put(name, host.variable(name));
            }
        }
        var found = new ArrayList<Map.Entry<String, String>>();
        for (String entry : Programs.run(git).output().split("\0", -1)) {
            int end = entry.indexOf('\n');
            if (entry.startsWith("user.") && end > 0) {
                found.add(Map.entry(entry.substring("user.".length(), end), entry.substring(end + 1)));
            }
        }
        return found;
    }
}
