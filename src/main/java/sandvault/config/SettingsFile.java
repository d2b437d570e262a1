package sandvault.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.tomlj.MutableTomlTable;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.Network;

/** Reads {@code config.toml}. A project's table lies over its vault's, and that over the top level. */
record SettingsFile(Selection selection, Image image, Set<String> commands) {
    private static final long FORMAT = 1;
    private static final int MAX_ENTRIES = 100;

    private static final List<String> OVERRIDABLE = List.of(
            "shell",
            "env",
            "agents",
            "ssh",
            "network",
            "keys",
            "github",
            "limits",
            "snapshots",
            "secrets",
            "tasks",
            "detachable",
            "containers",
            "notify");
    /** A session's copy of the settings lacks these. */
    private static final Set<String> ONLY_FOR_THE_HOST = Set.of(
            "vaults",
            "projects",
            "network",
            "keys",
            "github",
            "secrets",
            "tasks",
            "with",
            "detachable",
            "containers",
            "notify");

    Settings read(Path file) throws IOException {
        Section top = TomlFile.read(file).withinLimits();
        if (top.number("format").orElse(FORMAT) != FORMAT) {
            throw top.error("format", "is not " + FORMAT + ", the only one that this sv reads. Upgrade sv");
        }
        allowingOverridesAnd(top, "format", "vaults", "projects");
        Settings settings = of(top);
        var secrets = new ArrayList<>(SecretPattern.read(top.section("secrets"), selection));
        Section ofVault = top;
        Section vaults = limited(top, "vaults");
        for (String name : vaults.keys()) {
            if (!name.matches("[a-z0-9][a-z0-9_-]*")) {
                throw vaults.error(name, "names no vault, whose names have lower-case letters, digits, - and _");
            }
            Section table = allowingOverridesAnd(vaults.section(name));
            SnapshotLimits.refuseStoreLimits(table.section("snapshots"), "vault");
            Settings own = of(table.over(top));
            List<SecretPattern> ownSecrets = SecretPattern.read(table.section("secrets"), selection);
            if (name.equals(selection.vault())) {
                settings = own;
                ofVault = table.over(top);
                secrets.addAll(ownSecrets);
            }
        }
        var tables = new LinkedHashMap<Path, FolderSettings.ProjectTable>();
        Section projects = limited(top, "projects");
        for (String name : projects.keys()) {
            Path folder = folder(projects, name);
            Section table = allowingOverridesAnd(projects.section(name), "with");
            SnapshotLimits.refuseStoreLimits(table.section("snapshots"), "project");
            var earlier = tables.put(
                    folder, FolderSettings.ProjectTable.read(table, projects.origin(name), folder, selection));
            if (earlier != null) {
                throw projects.error(
                        name, "names the same folder as the table at " + earlier.origin() + ". Join the two");
            }
            if (selection.project().equals(Optional.of(folder))) {
                settings = of(table.over(ofVault));
            } else {
                checkOtherProject(table, top, vaults);
            }
        }
        return settings.with(
                new FolderSettings(List.copyOf(secrets), settings.folders().copiedToTasks(), tables));
    }

    /** Its vault is not known here, and it may complete a table of that vault's, such as that of an API key. */
    private void checkOtherProject(Section table, Section top, Section vaults) throws IOException {
        try {
            var _ = of(table.over(top));
        } catch (Failure failure) {
            for (String name : vaults.keys()) {
                if (isValid(table.over(vaults.section(name).over(top)))) {
                    return;
                }
            }
            throw failure;
        }
    }

    private boolean isValid(Section settings) throws IOException {
        try {
            var _ = of(settings);
            return true;
        } catch (Failure invalid) {
            return false;
        }
    }

    private Path folder(Section projects, String name) {
        if (!(name.startsWith("~/") || name.startsWith("/")) || name.indexOf(0) >= 0) {
            throw projects.error(
                    name, "has to name the project's folder from / or ~/, in quotes, as in [projects.\"~/code/app\"]");
        }
        return selection.resolver().apply(selection.expand(name, Path.of("/")));
    }

    private static Section allowingOverridesAnd(Section table, String... more) {
        var known = new ArrayList<>(OVERRIDABLE);
        known.addAll(List.of(more));
        return table.allowing(known.toArray(new String[0]));
    }

    private Settings of(Section top) throws IOException {
        if (top.section("env").sets("shell")) {
            throw top.section("env").error("shell", "is not a setting. shell belongs above the first [table]");
        }
        Section env = top.section("env").allowing("pass", "set");
        var origins = new HashMap<String, String>();
        for (String name : env.strings("pass")) {
            origins.put("pass." + name, env.origin("pass"));
        }
        for (String name : env.section("set").keys()) {
            origins.put("set." + name, env.section("set").origin(name));
        }
        if (top.section("network").sets("abstract_sockets")) {
            origins.put(Settings.ABSTRACT_SOCKETS, top.section("network").origin("abstract_sockets"));
        }
        if (top.section("network").isTrue("forbid_open")) {
            origins.put(Settings.FORBID_OPEN, top.section("network").origin("forbid_open"));
        }
        if (top.isTrue(Settings.CONTAINERS)) {
            origins.put(Settings.CONTAINERS, top.origin(Settings.CONTAINERS));
        }
        // The text is generated from the values, because a comment in the file may hold something that the user
        // disabled.
        var values = new LinkedHashMap<>(top.tree());
        values.keySet().removeAll(ONLY_FOR_THE_HOST);
        Settings settings = new Settings(
                        top.string("shell", Set.of("bash", "zsh")::contains, "\"bash\" or \"zsh\""),
                        Variables.names(env, "pass"),
                        Variables.values(env.section("set")),
                        Agents.defined(limited(top, "agents"), image, commands),
                        top.section("ssh")
                                .allowing("port")
                                .number("port", 1, Destination.MAX_PORT)
                                .map(Long::intValue)
                                .orElse(Settings.NONE.sshPort()),
                        LimitSettings.read(top.section("limits")),
                        SnapshotLimits.read(top.section("snapshots")),
                        top.sets("network") ? new AllowList(image).read(top.section("network")) : Network.OPEN,
                        List.of(),
                        Optional.empty(),
                        FolderSettings.ofTasks(top.section("tasks")),
                        Supervision.read(top),
                        MutableTomlTable.copyOf(values).toToml(),
                        origins)
                .withKeys(ApiKey.defined(limited(top, "keys"), image));
        return top.sets("github")
                ? settings.with(GitHubSettings.read(top.section("github"), top.origin("github")))
                : settings;
    }

    private static Section limited(Section top, String key) {
        if (top.section(key).keys().size() > MAX_ENTRIES) {
            throw top.error(key, "has more than " + MAX_ENTRIES + " entries");
        }
        return top.section(key);
    }
}
