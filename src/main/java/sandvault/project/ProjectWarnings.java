package sandvault.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.git.CommittedFiles;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Route;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Source;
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

    /** Those that are quick enough for every launch, in a project or not. */
    public List<String> about(Path start) {
        var warnings = new ArrayList<>(deadInterpreters());
        for (var table : context.settings().folders().tables().entrySet()) {
            if (start.startsWith(table.getKey())
                    && !context.vault().scope().project().equals(Optional.of(table.getKey()))) {
                warnings.add("warning: the settings at " + table.getValue().origin() + " do not apply, as "
                        + table.getKey() + " is not this session's project. `sv projects` lists the projects.");
            }
        }
        return warnings;
    }

    /** For {@code sv init} and {@code sv doctor}. */
    List<String> all(Survey survey) throws IOException {
        var warnings = new ArrayList<>(inHistory());
        warnings.addAll(deadInterpreters());
        List<Path> links = survey.filesWithHardLinksOutside();
        if (!links.isEmpty()) {
            warnings.add(Text.count(links.size(), "file") + ", such as " + links.getFirst()
                    + ", can be changed outside the project too, "
                    + "through hard links. pnpm and uv link to their stores: install again with pnpm's package-import-method "
                    + "or UV_LINK_MODE set to copy.");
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
