package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.repository.ConfigText;
import sandvault.repository.GitInput;
import sandvault.repository.GitInputs;
import sandvault.repository.Repository;
import sandvault.vault.Host;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/**
 * The user's git settings that decide what {@code status} shows and what a commit records, as they apply in one repository.
 * None is a credential or a command.
 *
 * @param files the content of the ignore and attributes files, by their names beside the configuration file
 */
public record UserGitSettings(Map<String, String> settings, Map<String, String> files) {
    /** The name of the configuration file. */
    static final String FILE = "config";

    /** The filter that {@code git lfs install} sets up. The user's own text is a command, so it stays outside. */
    static final Map<String, String> LFS_FILTER = new TreeMap<>(Map.of(
            "filter.lfs.clean", "git-lfs clean -- %f",
            "filter.lfs.smudge", "git-lfs smudge -- %f",
            "filter.lfs.process", "git-lfs filter-process",
            "filter.lfs.required", "true"));

    private static final String IDENTITY = "(user|author|committer)\\.(name|email)";
    private static final String CARRIED = IDENTITY
            + "|core\\.(autocrlf|eol|safecrlf|commentchar|quotepath)"
            + "|status\\.(showuntrackedfiles|renames|renamelimit)|diff\\.(ignoresubmodules|renames|renamelimit)"
            + "|commit\\.cleanup|i18n\\.commitencoding|merge\\.(ff|log|renormalize)|pull\\.(ff|rebase)";

    /** Each with the file that git reads from the user's git folder of settings when it is not set. */
    private static final Map<String, String> FILE_SETTINGS =
            Map.of("core.excludesfile", "ignore", "core.attributesfile", "attributes");

    private static final Map<String, String> VARIABLES = Map.of(
            "GIT_AUTHOR_NAME", "author.name",
            "GIT_AUTHOR_EMAIL", "author.email",
            "GIT_COMMITTER_NAME", "committer.name",
            "GIT_COMMITTER_EMAIL", "committer.email");

    private static final int MAX_FILE_BYTES = 1 << 20;

    /** Asks the user's git, which alone can judge the conditions of their includes. */
    static UserGitSettings in(Path top, HostTools tools) throws IOException {
        Host host = tools.context().host();
        Map<String, String> all = ask(top, tools);
        var settings = new TreeMap<>(all);
        settings.keySet().removeIf(name -> !name.matches(CARRIED));
        if (!host.variable("EMAIL").isEmpty()) {
            settings.putIfAbsent("user.email", host.variable("EMAIL"));
        }
        if (dotfilesGiveAnIdentity(tools.context().vault())
                && Objects.equals(
                        all.get("user.email"), ask(Path.of("/"), tools).get("user.email"))) {
            // That is meant for the sandbox, and only an address for this very repository counts for more.
            settings.keySet().removeIf(name -> name.matches(IDENTITY));
        }
        VARIABLES.forEach((variable, name) -> {
            if (!host.variable(variable).isEmpty()) {
                settings.put(name, host.variable(variable));
            }
        });
        if (all.containsKey("filter.lfs.clean") || all.containsKey("filter.lfs.process")) {
            settings.putAll(LFS_FILTER);
        }
        var files = new TreeMap<String, String>();
        for (var setting : FILE_SETTINGS.entrySet()) {
            String value = all.get(setting.getKey());
            Path file = value == null
                    ? usualFile(setting.getValue(), host)
                    : value.startsWith("~/") ? host.resolve(value) : top.resolve(value);
            // A session could make a path in the project lead to any file of the user's.
            Optional<TrustedPath> trusted = tools.context().trust().check(file);
            if (trusted.isEmpty()) {
                settings.put(setting.getKey(), file.toString());
            } else {
                Disk.readUntrusted(trusted.get().real(), MAX_FILE_BYTES)
                        .ifPresent(text -> files.put(setting.getValue(), text));
            }
        }
        return new UserGitSettings(settings, files);
    }

    /** Changes whenever {@link #in} could give another result, short of a switch of branches. */
    static String stampOf(Path top, Host host) throws IOException {
        var stamp = new StringBuilder(top + host.variable("EMAIL"));
        new TreeMap<>(host.variables())
                .forEach((name, value) ->
                        stamp.append(VARIABLES.containsKey(name) || name.startsWith("GIT_CONFIG") ? name + value : ""));
        for (GitInput input : new GitInputs(host).namedBySettingsOf(Repository.at(top.resolve(".git")))) {
            stamp.append(Files.isRegularFile(input.path()) ? FileStamp.of(Disk.real(input.path())) : "");
        }
        for (String name : new TreeSet<>(FILE_SETTINGS.values())) {
            stamp.append(FileStamp.of(Disk.real(usualFile(name, host))));
        }
        return Digests.shortOf(stamp.toString());
    }

    /** The files that hand these settings to git, by name, for a session that finds them in that folder. */
    Map<String, String> asFilesIn(Path folder) {
        var all = new TreeMap<>(settings);
        FILE_SETTINGS.forEach((setting, name) -> {
            if (files.containsKey(name)) {
                all.put(setting, folder.resolve(name).toString());
            }
        });
        var contents = new TreeMap<>(files);
        contents.put(FILE, ConfigText.of(all.entrySet()));
        return contents;
    }

    static boolean signsCommits(Git git) throws IOException {
        return git.ask("config", "--type=bool", "commit.gpgsign").equals("true");
    }

    static Path dotfile(Vault vault) {
        return vault.userFolder().resolve(".gitconfig");
    }

    private static boolean dotfilesGiveAnIdentity(Vault vault) {
        return Pattern.compile("(?im)^\\s*\\[user][^\\[]*\\bemail\\s*=")
                .matcher(Disk.readUntrusted(dotfile(vault), MAX_FILE_BYTES).orElse(""))
                .find();
    }

    private static Path usualFile(String name, Host host) {
        return host.settingsFolder().resolveSibling("git").resolve(name);
    }

    /** The last value of each setting. */
    private static Map<String, String> ask(Path folder, HostTools tools) throws IOException {
        var values = new HashMap<String, String>();
        ConfigText.parse(tools.git(folder, "config", "--list", "-z"))
                .forEach(setting -> values.put(setting.getKey(), setting.getValue()));
        return values;
    }
}
