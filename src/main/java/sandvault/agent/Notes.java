package sandvault.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Caps;
import sandvault.policy.ContainerRules;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.session.OwnPolicy;
import sandvault.session.VaultContext;

/** Tells an agent its limits, and keeps the user's own instructions beside them. */
record Notes(Agent.Notes ways, VaultContext context, Reporter reporter) {
    static final String BROWSER = "SV_BROWSER_ENDPOINT";
    static final String SIMULATOR = "SV_IOS_SIMULATOR_ENDPOINT";

    private static final int MAX_NAMED = 20;
    private static final String BEGIN = "<!-- SandVault's notes. Each launch rewrites this block. -->\n";
    private static final String END = "<!-- End of SandVault's notes. -->\n";

    /** Writes the files that carry the notes, and adds the placeholders for them. */
    Placeholders write(Placeholders placeholders, boolean distrustsProject) throws IOException {
        Policy policy = OwnPolicy.read(context);
        String notes = note("sandbox")
                + onShares(policy)
                + onPrivateGit(policy)
                + onMountNamespaces(policy)
                + onContainers(policy)
                + onNetwork(policy.network())
                + onGitHub(policy)
                + onMemory(policy.limits().caps())
                + onTool(BROWSER, "browser")
                + onTool(SIMULATOR, "ios");
        String temporary = context.host().variable("TMPDIR");
        Path folder = Files.createDirectories(Path.of(temporary.isEmpty() ? "/tmp" : temporary, ".sv-notes"));
        // Copilot reads only names like this one.
        Path file = folder.resolve("sandvault.instructions.md");
        Disk.replace(file, notes, 0644);
        String displaced = "";
        try {
            displaced = displaced(placeholders, distrustsProject);
            if (ways.block().isPresent()) {
                Path instructions =
                        Disk.real(context.host().home().resolve(ways.block().get()));
                String old = DataFile.text(instructions);
                DataFile.update(instructions, old, withBlock(old, notes));
            }
        } catch (IOException e) {
            reporter.notice("cannot join the notes to the agent's own instructions: "
                    + Failure.of(e).text());
        }
        return placeholders
                .with("notes", displaced + notes)
                .with("notes_file", file)
                .with("notes_folder", folder);
    }

    /** The user's own files of instructions that the notes are joined to. */
    List<Path> instructionFiles(Placeholders placeholders) {
        return Stream.concat(
                        ways.block().stream(),
                        ways.displaces().stream().map(place -> placeholders.fill(place.split("#", 2)[0])))
                .map(context.host().home()::resolve)
                .toList();
    }

    /** A value that the user has set grows by ours. */
    Map<String, String> variables(Placeholders placeholders, Map<String, String> present) {
        var variables = new LinkedHashMap<String, String>();
        ways.env()
                .forEach((name, template) ->
                        variables.put(name, joined(present.getOrDefault(name, ""), template, placeholders)));
        return variables;
    }

    /** They name variables and no port, since a resumed conversation keeps its first notes. */
    private String onTool(String variable, String name) throws IOException {
        return context.host().variable(variable).isEmpty() ? "" : note(name);
    }

    private String onPrivateGit(Policy policy) throws IOException {
        return policy.privateGit().isEmpty() ? "" : note("private-git");
    }

    /** The .git of a submodule or a worktree only points to its git directory. */
    private static boolean hasPrivateGit(Path entry, Policy policy) {
        return policy.privateGit().stream()
                .anyMatch(git -> git.repository().equals(entry) || Files.isRegularFile(entry));
    }

    private String onMountNamespaces(Policy policy) throws IOException {
        return policy.refuses(Restriction.Feature.MOUNT_NAMESPACES) ? note("no-mount-namespaces") : "";
    }

    private String onContainers(Policy policy) throws IOException {
        if (policy.containers().isEmpty()) {
            return context.platform().confinement().confinesByMounts()
                    ? note("no-containers")
                    : note("no-containers-on-macos");
        }
        var text = new StringBuilder(note("containers"));
        if (policy.network().mode() == Network.Mode.ALLOW_LIST) {
            text.append(note("containers-with-allow-list"));
        }
        for (Rule rule : policy.rules()) {
            if (ContainerRules.isReadOnlyForContainers(rule)) {
                text.append(note("read-only-for-containers")
                        .replace("{path}", Json.line(rule.path().toString())));
            }
        }
        return text.toString();
    }

    private String note(String name) throws IOException {
        return Files.readString(context.copy().guest("notes/" + name + ".md"));
    }

    private String onGitHub(Policy policy) throws IOException {
        return policy.gitHub().isEmpty()
                ? ""
                : note("github").replace("{rules}", summaryOf(policy.gitHub().orElseThrow()));
    }

    static String summaryOf(Allowance.GitHub hub) {
        return "On " + hub.url() + " you can read " + String.join(", ", hub.repositories()) + ". "
                + (hub.allowsWrites()
                        ? "In " + hub.origin() + " you can push to `" + String.join("`, `", hub.push())
                                + "`, so name your branch accordingly, and open, edit and comment on pull requests and issues. You cannot merge, approve or delete."
                        : "You cannot write there.");
    }

    private String onMemory(Caps caps) throws IOException {
        return caps.memoryMb() == 0 ? "" : note("memory-cap").replace("{megabytes}", Long.toString(caps.memoryMb()));
    }

    private String onNetwork(Network network) throws IOException {
        return network.isRestricted() ? note(network.mode().toString()) : "";
    }

    private static String onShares(Policy policy) {
        var text = new StringBuilder(
                policy.isOfProject() ? "" : "- You can also write to the workspace, `$SHARED_WORKSPACE`.\n");
        if (!policy.pathsFrom(Source.TOOLCHAIN).isEmpty()) {
            text.append(
                    "- The user's toolchains are read-only. Ask the user to install another version of one on the host.\n");
        }
        List<String> hidden = policy.pathsFrom(Source.SECRET).stream()
                .map(path -> Json.line(path.toString()))
                .toList();
        if (!hidden.isEmpty()) {
            text.append(
                    "- These hold secrets and are hidden, so they read as empty or cannot be read, and a .env file may show "
                            + "only its variables' names. The real ones are intact: " + Text.some(hidden, MAX_NAMED)
                            + ".\n");
        }
        for (Rule rule : policy.rules()) {
            String path = Json.line(rule.path().toString());
            text.append(
                    switch (rule.source()) {
                        case SHARE, SHARE_WRITABLE_GIT, SHARE_READ_ONLY, PROJECT, PROJECT_REPOSITORY, WORKSPACE_PART ->
                            "- You can also " + (rule.access() == Access.WRITE ? "write to " : "read ") + path + ".\n";
                        case SHARE_GIT ->
                            hasPrivateGit(rule.path(), policy)
                                            || policy.containers().isPresent()
                                    ? ""
                                    : "- " + path
                                            + " is read-only. `git status`, `diff` and `log` work there, and `add` and `commit` do not: edit the files, and the user commits.\n";
                        case SHARE_GIT_INPUT ->
                            "- " + path + " is read-only, as the user's git uses it. Ask the user to change it.\n";
                        case KERNEL,
                                PRIVATE_GIT,
                                BUILT_IN,
                                SESSION,
                                NO_SANDBOX,
                                HOST_SOCKET,
                                OUT_OF_SCOPE,
                                TOOLCHAIN,
                                SECRET -> "";
                    });
        }
        return text.toString();
    }

    static String withBlock(String text, String notes) {
        int begin = text.indexOf(BEGIN);
        int end = begin < 0 ? -1 : text.indexOf(END, begin);
        if (end < 0) {
            return text + (text.isEmpty() ? "" : "\n") + BEGIN + notes + END;
        }
        // From the last beginning, in case the user has deleted the end of an earlier block.
        return text.substring(0, text.lastIndexOf(BEGIN, end)) + BEGIN + notes + text.substring(end);
    }

    private static String joined(String own, String template, Placeholders placeholders) {
        String ours = placeholders.fill(template);
        if (own.isEmpty()) {
            return ours;
        }
        Optional<Map<String, Object>> added = Json.read(ours);
        if (added.isPresent()) {
            return Json.readCommented(own)
                    .map(tree -> Json.line(Trees.completed(tree, added.get())))
                    .orElse(own);
        }
        // Folders make a list. Anything else is one value, and the user's stands.
        return template.equals("{notes_folder}") && !own.contains(ours) ? own + "," + ours : own;
    }

    private String displaced(Placeholders placeholders, boolean distrustsProject) throws IOException {
        for (String place : ways.displaces()) {
            if (distrustsProject && place.startsWith("{project}")) {
                continue;
            }
            String[] fileAndKey = place.split("#", 2);
            Path file = context.host().home().resolve(placeholders.fill(fileAndKey[0]));
            String text = DataFile.text(file);
            if (fileAndKey.length > 1) {
                text = DataFile.parse(file, text)
                        .map(tree -> tree.get(fileAndKey[1]))
                        .map(String::valueOf)
                        .orElse("");
            }
            if (!text.isBlank()) {
                return text.strip() + "\n\n";
            }
        }
        return "";
    }
}
