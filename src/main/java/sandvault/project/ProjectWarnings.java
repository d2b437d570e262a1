package sandvault.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.git.CommittedFiles;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Route;
import sandvault.os.Text;
import sandvault.policy.ContainerRules;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Source;
import sandvault.repository.Repository;
import sandvault.session.PrivateRepositories;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;
import sandvault.share.Survey;
import sandvault.vault.Share;

/**
 * What will not work in a project as its user expects, in whole sentences.
 *
 * @param policy that of the project's sessions
 */
public record ProjectWarnings(VaultContext context, Policy policy) {
    private static final int MAX_NAMED = 5;
    private static final int MAX_GIT_CONFIG_BYTES = 1 << 20;

    /** A password in a URL, a token in the place of its user name, or a header for signing in. */
    private static final Pattern GIT_CREDENTIAL = Pattern.compile(
            "(?i)https?://([^/\\s:@]*:[^/\\s@]+|\\w[\\w-]{19,})@|extraheader\\s*=.*(authorization|token)|password\\s*=");

    /** Those that are quick enough for every launch, in a project or not. */
    public List<String> about(Path start) {
        var warnings = new ArrayList<>(deadInterpreters());
        Optional<Path> project = context.vault().scope().projectOfSettings();
        var tables = context.settings().folders().tables();
        for (var table : tables.entrySet()) {
            Path folder = table.getKey();
            // As after a symlink in the table's name was removed.
            boolean looksMeant = project.isPresent()
                    && !tables.containsKey(project.get())
                    && Objects.equals(folder.getFileName(), project.get().getFileName())
                    && !Files.exists(folder);
            if (looksMeant || (start.startsWith(folder) && !project.equals(Optional.of(folder)))) {
                warnings.add("warning: the settings at " + table.getValue().origin() + " do not apply, as " + folder
                        + " is not this session's project. `sv projects` lists the projects.");
            }
        }
        return warnings;
    }

    /** For {@code sv init}, whose folder such a table may have been meant for before it moved. */
    List<String> ofMissingFolders() {
        var warnings = new ArrayList<String>();
        context.settings().folders().tables().forEach((folder, table) -> {
            if (!Files.exists(folder)) {
                warnings.add("the settings at " + table.origin() + " are for " + folder
                        + ", which does not exist. If you mean them for this project, correct the path.");
            }
        });
        return warnings;
    }

    private List<String> ofContainers() {
        Optional<String> setting = context.settings().containers();
        if (setting.isEmpty()) {
            return List.of();
        }
        Optional<String> obstacle = context.platform().containers().obstacle(context.vault());
        if (obstacle.isPresent()) {
            return List.of("no session starts with the setting at " + setting.get() + ", as there are no containers "
                    + obstacle.get());
        }
        return ContainerRules.hasProtectedPathInWritableTree(policy)
                ? List.of(
                        "sessions have containers (" + setting.get()
                                + "), so the project is read-only for them. Work in a task with --task NAME, or give --no-containers.")
                : List.of();
    }

    /** For {@code sv init} and {@code sv doctor}. */
    List<String> all(Survey survey) throws IOException {
        var warnings = new ArrayList<>(inHistory());
        warnings.addAll(deadInterpreters());
        warnings.addAll(ofMainCheckout());
        List<PrivateRepository> repositories = new PrivateRepositories(context).under(policy);
        warnings.addAll(ofReadOnlyGit(repositories));
        warnings.addAll(ofGitCredentials(repositories));
        warnings.addAll(ofContainers());
        List<Path> links = survey.filesWithHardLinksOutside();
        if (!links.isEmpty()) {
            warnings.add(Text.count(links.size(), "file") + ", such as " + links.getFirst()
                    + ", can be changed outside the project too, "
                    + "through hard links. pnpm and uv link to their stores: run `pnpm config set -g package-import-method copy` "
                    + "or `export UV_LINK_MODE=copy`, delete node_modules or .venv, and install again.");
        }
        if (context.platform().confinement().confinesByMounts()) {
            warnings.addAll(ofKernel());
        }
        context.vault().shares().stream()
                .filter(Share::isProject)
                .flatMap(share -> context.platform().diagnostics().examineShare(share, context.host()).stream())
                .forEach(finding -> warnings.add(finding.text() + ". " + finding.remedy()));
        return warnings;
    }

    private List<String> deadInterpreters() {
        var warnings = new ArrayList<String>();
        Optional<Path> project = context.vault().scope().project();
        for (Path python : project.isEmpty() ? List.<Path>of() : ToolchainSearch.interpretersIn(project.get())) {
            Path real = Route.of(python).end();
            if (!policy.shows(real)) {
                warnings.add(
                        Text.oneLine(python + " is a dead symlink inside, as the sandbox cannot see " + real + ". Run `"
                                + context.vault().command("init") + "` again, or show that Python's folder with `"
                                + context.vault().command("share --read-only") + "`."));
            }
        }
        return warnings;
    }

    private List<String> ofMainCheckout() {
        var tables = context.settings().folders().tables();
        Path project = context.vault().scope().project().orElseThrow();
        return policy.pathsFrom(Source.PROJECT_REPOSITORY).stream()
                .filter(repository -> Repository.isDotGit(repository) && !tables.containsKey(project))
                .flatMap(repository -> Stream.ofNullable(tables.get(Disk.parent(repository))))
                .map(table -> "the main checkout's settings at " + table.origin()
                        + " do not apply to this worktree. Give it a table of its own.")
                .toList();
    }

    private List<String> ofReadOnlyGit(List<PrivateRepository> repositories) {
        Set<Path> usable = repositories.stream()
                .map(repository -> repository.top().resolve(".git"))
                .filter(entry -> context.trust().check(entry).isPresent())
                .collect(Collectors.toSet());
        Path project = context.vault().scope().project().orElseThrow();
        List<Path> others = policy.protectedPaths().stream()
                .filter(path -> path.startsWith(project) && Repository.isDotGit(path) && !usable.contains(path))
                .toList();
        List<String> untrusted = others.stream()
                .filter(path -> context.trust().check(path).isEmpty())
                .map(Path::toString)
                .toList();
        if (!untrusted.isEmpty()) {
            return List.of("no commits can reach " + Text.some(untrusted, MAX_NAMED)
                    + ", which a session could once have written."
                    + context.trust().remedy(Path.of(untrusted.getFirst())));
        }
        return others.isEmpty()
                ? List.of()
                : List.of("sessions cannot commit in "
                        + Text.some(others.stream().map(Path::toString).toList(), MAX_NAMED) + ". That works in up to "
                        + PrivateRepositories.MAX_DIRECTORIES
                        + " repositories whose git directories are intact and in sight.");
    }

    private static List<String> ofGitCredentials(List<PrivateRepository> repositories) {
        return repositories.stream()
                .map(repository -> repository.commonFolder().resolve("config"))
                .distinct()
                .filter(file -> GIT_CREDENTIAL
                        .matcher(Disk.readUntrusted(file, MAX_GIT_CONFIG_BYTES).orElse(""))
                        .find())
                .map(
                        file -> file
                                + " holds a password or a token, and a session can read that. Move it to a credential helper in your global git configuration.")
                .toList();
    }

    private List<String> ofKernel() {
        var warnings = new ArrayList<String>();
        if (!policy.refuses(Restriction.Feature.FOREIGN_FOLDERS)) {
            warnings.add(
                    "this kernel lacks the Landlock of Linux 5.19, so two sessions of this vault that run at once could "
                            + "together replace a .git or reach a hidden file. Give such a project a vault of its own.");
        }
        if (!policy.network().isRestricted()
                && !policy.refuses(Restriction.Feature.ABSTRACT_SOCKETS)
                && !context.settings().decidesAbstractSockets()) {
            warnings.add("this kernel lacks the Landlock of Linux 6.12, so the host's abstract sockets stay open. "
                    + "A restricted network closes them.");
        }
        return warnings;
    }

    private List<String> inHistory() throws IOException {
        var byRepository = new TreeMap<Path, List<Path>>();
        for (Path hidden : policy.pathsFrom(Source.SECRET)) {
            RepositoryFolders.topAround(Disk.parent(hidden), context.host())
                    .filter(top -> policy.shows(top.resolve(".git")))
                    .ifPresent(top -> byRepository
                            .computeIfAbsent(top, _ -> new ArrayList<>())
                            .add(hidden));
        }
        var warnings = new ArrayList<String>();
        for (var repository : byRepository.entrySet()) {
            try {
                List<String> found = CommittedFiles.among(repository.getValue(), repository.getKey(), context);
                if (!found.isEmpty()) {
                    warnings.add(
                            "git's history or index in " + repository.getKey() + " holds " + Text.some(found, MAX_NAMED)
                                    + ", and a session can read that. Replace what is secret in it, or else list it in `show` under "
                                    + "[secrets] in the settings.");
                }
            } catch (Failure failure) {
                warnings.add("cannot tell whether git's history holds a hidden file: " + failure.text());
            }
        }
        return warnings;
    }
}
