package sandvault.repository;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Route;
import sandvault.repository.GitConfig.Setting;
import sandvault.vault.Host;

/**
 * What some of git's configuration files say, with all that they include. An include counts whatever its condition.
 *
 * @param files those that were read or looked for
 */
record GitSettings(List<Path> files, Set<Setting> all) {
    private static final int MAX_FILES = 100;
    private static final int MAX_PATH = 4096;

    /** Reads the system's configuration, the user's own, and that in the user's environment variables. */
    static GitSettings ofUser(Host host) throws IOException {
        var files = new ArrayList<>(List.of(
                Path.of("/etc/gitconfig"),
                host.settingsFolder().resolveSibling("git/config"),
                host.home().resolve(".gitconfig")));
        for (String name : List.of("GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL")) {
            if (host.variable(name).startsWith("/")) {
                files.add(Path.of(host.variable(name)));
            }
        }
        var given = new ArrayList<Setting>();
        for (int i = 0; host.variable("GIT_CONFIG_KEY_" + i).contains("."); i++) {
            String key = host.variable("GIT_CONFIG_KEY_" + i);
            int first = key.indexOf('.');
            int last = key.lastIndexOf('.');
            var setting = new Setting(
                    key.substring(0, first).toLowerCase(Locale.ROOT),
                    first == last ? "" : key.substring(first + 1, last),
                    key.substring(last + 1).toLowerCase(Locale.ROOT),
                    host.variable("GIT_CONFIG_VALUE_" + i));
            given.add(setting);
            if (isInclude(setting)) {
                files.add(path(setting.value(), Path.of("/"), host));
            }
        }
        GitSettings settings = read(files, host);
        settings.all.addAll(given);
        return settings;
    }

    static GitSettings of(Repository repository, Host host) throws IOException {
        return read(
                List.of(
                        repository.commonFolder().resolve("config"),
                        repository.gitFolder().resolve("config.worktree")),
                host);
    }

    /** Expands a value to a path as git does. A value that is too long for the kernel is truncated. */
    static Path path(String value, Path folder, Host host) {
        String text = value.substring(0, Math.min(value.length(), MAX_PATH)).split("\0", 2)[0];
        String[] parts = text.replaceFirst("^:\\(optional\\)", "").split("/", 2);
        String rest = parts.length > 1 ? "/" + parts[1] : "";
        if (parts[0].equals("~")) {
            return Path.of(host.home() + rest);
        }
        if (parts[0].startsWith("~")) {
            // Another user's home holds no share, so a guess will do for that.
            String user = parts[0].substring(1);
            return Path.of((user.equals(host.user())
                            ? host.loginHome()
                            : host.loginHome().resolveSibling(user))
                    + rest);
        }
        return folder.resolve((parts[0].equals("%(prefix)") ? "/usr" : parts[0]) + rest);
    }

    static boolean isInclude(Setting setting) {
        return setting.name().equals("path")
                && (setting.section().equals("include") || setting.section().equals("includeif"));
    }

    private static GitSettings read(List<Path> first, Host host) throws IOException {
        var files = new ArrayList<>(first);
        var all = new LinkedHashSet<Setting>();
        var seen = new HashSet<Path>();
        for (int i = 0; i < files.size(); i++) {
            Path file = files.get(i);
            Optional<String> text = seen.add(Route.of(file).end()) ? Repository.text(file) : Optional.empty();
            for (Setting setting : GitConfig.parse(text.orElse(""))) {
                all.add(setting);
                if (isInclude(setting) && !setting.value().isEmpty()) {
                    files.add(path(setting.value(), Disk.parent(file), host));
                }
            }
            if (files.size() > MAX_FILES) {
                throw new Failure(
                        "with " + file + ", git includes more than " + MAX_FILES + " files of settings. Join some.");
            }
        }
        return new GitSettings(files, all);
    }
}
