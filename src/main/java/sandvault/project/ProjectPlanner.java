package sandvault.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.secret.Secrets;
import sandvault.session.RunningSessions;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsLoader;
import sandvault.share.Refusals;
import sandvault.share.Survey;
import sandvault.vault.Host;
import sandvault.vault.Project;
import sandvault.vault.Projects;
import sandvault.vault.Scope;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.Trust;
import sandvault.vault.Vault;

/**
 * Examines a folder for {@code sv init}, and changes nothing.
 *
 * @param context outside any project
 */
public record ProjectPlanner(VaultContext context, SettingsLoader settings, Reporter progress) {
    private static final ShareKind NEW_PROJECT = new ShareKind.Project(List.of(), false);

    /** The folder that is meant where the user names none: the project or repository around the current one, or else that. */
    public static Path usualFolder(VaultContext context) {
        Path here = context.host().workingFolder();
        return new Projects(context.vault())
                .around(here)
                .map(Project::place)
                .or(() -> repositoryAround(here, context.host()))
                .orElse(here);
    }

    public static Optional<Path> repositoryAround(Path folder, Host host) {
        return RepositoryFolders.topAround(folder, host);
    }

    /** Refuses a folder that cannot be a project. Its path has no symlinks. */
    public ProjectPlan plan(Path folder, NetworkProposal.Wish wish) throws IOException {
        Text.requireUtf8(folder.toString(), "the folder's path");
        Optional<Share> earlier = earlier(folder);
        // What sessions wrote has moved with the folder.
        Trust trust = earlier.map(share -> context.trust().with(share.movedTo(folder)))
                .orElse(context.trust());
        return new ProjectPlanner(context.with(context.vault().with(trust)), settings, progress)
                .examine(folder, earlier, wish);
    }

    private ProjectPlan examine(Path folder, Optional<Share> earlier, NetworkProposal.Wish wish) throws IOException {
        new Refusals(context).check(folder, Share.Mode.WRITABLE, NEW_PROJECT);
        var warnings = new ArrayList<String>();
        var survey = new Survey(folder, Share.Mode.WRITABLE, NEW_PROJECT, context.platform(), progress);
        var secrets = new TreeSet<>(keysToHide(survey, folder, warnings));
        if (earlier.isPresent() && earlier.get().kind() instanceof ShareKind.Project known) {
            known.secrets().stream()
                    .map(file -> file.startsWith(earlier.get().path())
                            ? folder.resolve(earlier.get().path().relativize(file))
                            : file)
                    .filter(Files::exists)
                    .forEach(secrets::add);
        }
        var shares = new ArrayList<>(List.of(survey.share()));
        shares.addAll(repositories(folder, secrets, warnings));

        VaultContext inProject = settings.load(afterRecording(shares));
        refuseSettingsLeftBehind(earlier, folder, inProject.settings());
        Policy withoutTools = inProject.policy(true);
        withoutTools.rules().stream()
                .filter(Secrets::isIndirect)
                .map(Rule::path)
                .forEach(secrets::add);
        NetworkProposal network = NetworkProposal.of(inProject, folder, earlier, wish);
        shares.set(0, shares.getFirst().as(new ShareKind.Project(List.copyOf(secrets), network.restricted())));
        if (network.restricted()
                && earlier.filter(share -> share.isProject() && !share.isRestrictedProject())
                        .isPresent()
                && new RunningSessions(context).anyOtherHas(folder, SessionIds.NONE)) {
            warnings.add("a session that is running keeps its open network until it ends. `sv ps` lists it.");
        }
        ToolchainSearch.Found toolchains = new ToolchainSearch(inProject, folder).run(withoutTools);
        shares.addAll(toolchains.shares());
        warnings.addAll(toolchains.refused());

        Policy policy = secrets.isEmpty() && toolchains.shares().isEmpty()
                ? withoutTools
                : afterRecording(shares).with(inProject.settings()).policy(true);
        warnings.addAll(new ProjectWarnings(inProject, policy).all(survey));
        warnings.addAll(new ProjectWarnings(inProject, policy).ofMissingFolders());
        return new ProjectPlan(
                List.copyOf(shares),
                earlier,
                policy,
                network,
                toolchains.folders(),
                warnings,
                sessionsToEnd(earlier, shares));
    }

    /** The vault's entry for this folder, whether it is at this path or has moved here. */
    private Optional<Share> earlier(Path folder) throws IOException {
        Optional<Project> known = new Projects(context.vault())
                .around(folder)
                .filter(project -> project.place().equals(folder));
        if (known.isPresent()
                && known.get().hasMoved()
                && !known.get().vault().equals(context.vault().name())) {
            throw new Failure(folder + " was a project of the vault "
                    + known.get().vault() + " at " + known.get().path() + ". Run `sv --vault "
                    + known.get().vault() + " init` or `sv unshare " + Text.shellWord(folder.toString()) + "`.");
        }
        return known.isPresent() && known.get().hasMoved()
                ? known.map(Project::share)
                : new Shares(context.vault()).at(folder);
    }

    private static List<Path> keysToHide(Survey survey, Path top, List<String> warnings) {
        Map<Boolean, List<Path>> byPlace = survey.otherKeys().stream()
                .collect(Collectors.partitioningBy(key -> Secrets.isAmongTests(top.relativize(key))));
        List<Path> forTests = byPlace.getOrDefault(true, List.of());
        if (!forTests.isEmpty()) {
            warnings.add("sessions can read " + Text.count(forTests.size(), "private key")
                    + " among the tests, such as " + forTests.getFirst()
                    + ". If one is real, list it in `hide` under [secrets] in the settings.");
        }
        return byPlace.getOrDefault(false, List.of());
    }

    private List<Share> repositories(Path project, Set<Path> secrets, List<String> warnings) throws IOException {
        var shares = new ArrayList<Share>();
        var kind = new ShareKind.RepositoryOf(project);
        try {
            for (Path folder : RepositoryFolders.of(project, context.host(), context.trust())) {
                new Refusals(context).check(folder, Share.Mode.READ_ONLY, kind);
                var survey = new Survey(folder, Share.Mode.READ_ONLY, kind, context.platform(), progress);
                secrets.addAll(keysToHide(survey, folder, new ArrayList<>()));
                shares.add(survey.share());
            }
            return shares;
        } catch (Failure failure) {
            warnings.add("git will not work inside. The cause: " + failure.text());
            return List.of();
        }
    }

    /** The context that a session in the project would have once root has recorded these, of which the first is the project. */
    private VaultContext afterRecording(List<Share> shares) throws IOException {
        Vault vault = context.vault();
        Share project = shares.getFirst();
        var staying = new ArrayList<>(new Shares(vault).read());
        staying.removeIf(
                old -> shares.stream().anyMatch(old::isSameEntry) || old.owner().equals(Optional.of(project.path())));
        var projects = new ArrayList<>(vault.scope().allProjects());
        projects.removeIf(old -> old.vault().equals(vault.name()) && old.path().equals(project.path()));
        projects.add(new Project(vault.name(), project, project.path()));
        Scope scope = Scope.of(Optional.of(project.path()), Optional.empty(), List.of(), staying, projects);
        var usable = new ArrayList<>(new Shares(vault).usable(scope.among(staying), (_, _) -> {}));
        usable.addAll(shares);

        return context.with(vault.with(scope)
                .with(usable, vault.neighbours())
                .with(vault.trust().with(project)));
    }

    /** Going on without them could open the network, or show what they hide. */
    private static void refuseSettingsLeftBehind(Optional<Share> earlier, Path folder, Settings settings) {
        var tables = settings.folders().tables();
        var old = earlier.isEmpty() || tables.containsKey(folder)
                ? null
                : tables.get(earlier.get().path());
        if (old != null) {
            throw new Failure(old.origin() + " has the settings of this project under its old path. Change that to "
                    + folder + ", and run this again.");
        }
    }

    private int sessionsToEnd(Optional<Share> earlier, List<Share> shares) throws IOException {
        boolean isWithdrawn = earlier.isPresent()
                && !new Shares(context.vault()).read().containsAll(shares)
                && (!earlier.get().path().equals(shares.getFirst().path())
                        || context.platform().sharing().mustWithdraw(earlier.get(), shares.getFirst()));
        return isWithdrawn ? new RunningSessions(context).endedBy(earlier.orElseThrow()) : 0;
    }
}
