package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.policy.Access;
import sandvault.policy.Glob;
import sandvault.policy.Policy;
import sandvault.repository.ConfigText;
import sandvault.repository.Repository;
import sandvault.session.PrivateRepositories;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;

/**
 * What git needs in a session, besides a private git directory: the wrapper that leads to it where there are no mounts, and in
 * a share the user's settings and a place for Git LFS to write.
 *
 * @param wrapper the folder of that wrapper
 * @param wrapped the repositories that it leads elsewhere
 * @param settings by the git directory of the shared repository in which the session starts
 * @param withLargeFiles the read-only git directories in shares that use Git LFS
 */
public record GitInSession(
        Path wrapper, List<PrivateRepository> wrapped, Map<Path, UserGitSettings> settings, List<Path> withLargeFiles)
        implements Feature {
    /** For each repository, three lines: its .git, its git directory, and the private one. */
    public static final String WRAPPED = "SV_PRIVATE_GIT";

    public static GitInSession read(VaultContext context, Policy policy, Path start) throws IOException {
        var settings = new HashMap<Path, UserGitSettings>();
        var withLargeFiles = new ArrayList<Path>();
        for (Share share : context.vault().shares()) {
            if (!(share.kind() instanceof ShareKind.Plain)) {
                continue;
            }
            var entries = new LinkedHashSet<Path>();
            Optional<Path> around = start.startsWith(share.path())
                    ? Repository.entriesAround(start).stream().findFirst()
                    : Optional.empty();
            around.ifPresent(entries::add);
            entries.add(share.path().resolve(".git"));
            policy.protectedPaths().stream()
                    .filter(path -> path.startsWith(share.path()))
                    .forEach(entries::add);
            for (Path entry : entries) {
                if (Repository.isDotGit(entry)
                        && Files.exists(entry)
                        && policy.ruleFor(entry).access() == Access.READ) {
                    Repository repository = Repository.at(entry);
                    Path gitFolder = Disk.real(repository.gitFolder()).normalize();
                    if (Files.isDirectory(repository.commonFolder().resolve("lfs"))) {
                        withLargeFiles.add(gitFolder);
                    }
                    if (around.equals(Optional.of(entry))) {
                        settingsOf(repository, context).ifPresent(found -> settings.put(gitFolder, found));
                    }
                }
            }
        }
        boolean wraps = !policy.privateGit().isEmpty()
                && !context.platform().confinement().confinesByMounts();
        return new GitInSession(
                wrapperOf(context),
                wraps ? new PrivateRepositories(context).under(policy) : List.of(),
                settings,
                withLargeFiles);
    }

    /** Has a session within a session find the wrapper too. */
    public static Launch addToNested(Launch launch, VaultContext context) {
        return context.host().variable(WRAPPED).isEmpty() ? launch : withWrapper(launch, wrapperOf(context));
    }

    @Override
    public Launch addTo(Launch base) {
        Launch launch = base;
        Path folder = launch.places().temporaryFolder().resolve(".sv-git");
        if (!settings.isEmpty() || !withLargeFiles.isEmpty()) {
            launch = launch.with(new SessionStep.MakeFolder(folder));
        }
        for (var repository : settings.entrySet()) {
            for (var file : repository.getValue().asFilesIn(folder).entrySet()) {
                launch = launch.with(new SessionStep.WriteFile(
                        folder.resolve(file.getKey()), file.getValue().replace("\0", "")));
            }
            launch = including(launch, repository.getKey(), folder.resolve(UserGitSettings.FILE));
        }
        if (!withLargeFiles.isEmpty()) {
            var lfs = new TreeMap<>(UserGitSettings.LFS_FILTER);
            // Git LFS stores a copy of each file that git has it read. The index names another owner, so git would read
            // all.
            lfs.putAll(Map.of("lfs.storage", folder.resolve("lfs").toString(), "core.checkstat", "minimal"));
            launch =
                    launch.with(new SessionStep.WriteFile(folder.resolve("lfs-config"), ConfigText.of(lfs.entrySet())));
        }
        for (Path gitFolder : withLargeFiles) {
            launch = including(launch, gitFolder, folder.resolve("lfs-config"));
        }
        return wrapped.isEmpty() ? launch : withWrapper(launch, wrapper).withKeptVariable(WRAPPED, table());
    }

    private String table() {
        var lines = new StringBuilder();
        for (PrivateRepository repository : wrapped) {
            for (Path path :
                    List.of(repository.top().resolve(".git"), repository.gitFolder(), repository.privateInside())) {
                lines.append(Text.oneLine(path)).append('\n');
            }
        }
        return lines.toString();
    }

    private static Optional<UserGitSettings> settingsOf(Repository repository, VaultContext context)
            throws IOException {
        try {
            return Optional.of(UserGitSettings.in(
                    repository.top(), new HostTools(context, (_, _) -> {}, HostTools.USUAL_SETTINGS)));
        } catch (Failure untrusted) {
            // The host runs no git in a repository that a session could have written, and the session goes without.
            return Optional.empty();
        }
    }

    private static Path wrapperOf(VaultContext context) {
        return context.copy().guest("private-git");
    }

    private static Launch withWrapper(Launch launch, Path wrapper) {
        return launch.withVariable("PATH", wrapper + ":" + launch.environment().get("PATH"));
    }

    /** Has git read a file of settings in that repository alone. */
    private static Launch including(Launch launch, Path gitFolder, Path file) {
        String condition = "gitdir:" + Glob.escaped(gitFolder).replace('\n', '?');
        return launch.with(launch.environment().withGitSetting("includeIf." + condition + ".path", file));
    }
}
