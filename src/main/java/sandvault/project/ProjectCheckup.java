package sandvault.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Finding;
import sandvault.policy.Policy;
import sandvault.policy.Source;
import sandvault.secret.Secrets;
import sandvault.session.VaultContext;
import sandvault.share.Survey;
import sandvault.vault.Projects;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Vault;

/**
 * What {@code sv doctor} finds about the project or share around the current folder, and in the settings of projects.
 *
 * @param context in that project if there is one, and with the settings
 */
public record ProjectCheckup(VaultContext context, Reporter reporter) {
    public List<Finding> findings() throws IOException {
        var findings = new ArrayList<>(idleTables());
        Vault vault = context.vault();
        Path here = context.host().workingFolder();
        new Projects(vault)
                .around(here)
                .filter(known -> !known.isInPlace())
                .ifPresent(moved -> findings.add(Finding.problem("this folder", moved.change(), moved.remedy())));
        Optional<Path> project = vault.scope().project();
        boolean inShare =
                vault.shares().stream().anyMatch(share -> share.isWritable() && here.startsWith(share.path()));
        if (!inShare || context.reasonToBuild().isPresent()) {
            return findings;
        }
        try {
            if (project.isPresent()) {
                findings.addAll(ofProject(project.get()));
            }
            context.platform().health().remountAfterReboot(vault, context.copy(), reporter);
            findings.addAll(new ToolComparison(context, reporter).findings());
        } catch (Failure failure) {
            findings.add(Finding.problem("this folder", failure.text(), "No session starts here until then."));
        }
        return findings;
    }

    private List<Finding> ofProject(Path project) throws IOException {
        Policy policy = new Additions(context).with(List.of(), "").policy(true);
        var findings = new ArrayList<>(List.of(Finding.ok(
                "secrets",
                Text.count(policy.pathsFrom(Source.SECRET).size(), "path") + " hidden, which `sv policy` lists")));
        var survey = new Survey(
                project, Share.Mode.WRITABLE, new ShareKind.Project(List.of(), false), context.platform(), reporter);
        var warnings = new ArrayList<>(new ProjectWarnings(context, policy).all(survey));
        for (Path key : survey.otherKeys()) {
            if (policy.shows(key) && !Secrets.isAmongTests(project.relativize(key))) {
                warnings.add("sessions can read the private key " + key
                        + ". `sv init` hides it, unless the settings show it.");
            }
        }
        for (String warning : warnings) {
            String[] findingAndRemedy = (warning + " ").split("(?<=\\.) ", 2);
            findings.add(Finding.warning(
                    "this project", findingAndRemedy[0], findingAndRemedy[findingAndRemedy.length - 1].strip()));
        }
        return findings;
    }

    private List<Finding> idleTables() {
        var findings = new ArrayList<Finding>();
        context.settings().folders().tables().forEach((folder, table) -> {
            if (context.vault().scope().allProjects().stream()
                    .noneMatch(project -> project.path().equals(folder))) {
                findings.add(Finding.warning(
                        "settings",
                        table.origin() + " is for " + folder + ", which is no project",
                        "Correct the path, or run `sv init` there."));
            }
        });
        return findings;
    }
}
