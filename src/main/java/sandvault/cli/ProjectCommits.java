package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.git.Delivered;
import sandvault.git.PrivateGit;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.session.PrivateRepositories;
import sandvault.session.VaultContext;
import sandvault.vault.Project;

/** The commits in a project's private git directories, for the commands that need them outside a launch. */
record ProjectCommits(Invocation invocation, Project project) {
    /** Empty if no session can start in the project, or if it has no repository. */
    Optional<PrivateGit> privateGit() throws IOException {
        if (!project.isInPlace() || Files.notExists(folder())) {
            return Optional.empty();
        }
        VaultContext context = Invocation.SETTINGS.load(ofVault().in(Optional.of(project.path()), List.of()));
        new Invocation(invocation.line().withoutRebuild(), context, invocation.console())
                .setup()
                .ensure();
        Policy policy = context.policy(true);
        return policy.privateGit().isEmpty()
                ? Optional.empty()
                : Optional.of(new PrivateGit(context, policy, invocation.console()));
    }

    /** Brings what a crashed or running session has left, and says so. A failure does not stop the command. */
    Optional<PrivateGit> bringLeftovers() throws IOException {
        try {
            // A command that takes access away must not begin with a build.
            Optional<PrivateGit> git = ofVault().reasonToBuild().isPresent() ? Optional.empty() : privateGit();
            for (Delivered delivered :
                    git.isEmpty() ? List.<Delivered>of() : git.get().pull().delivered()) {
                delivered.lines(project.path()).forEach(invocation.console()::notice);
            }
            return git;
        } catch (Failure failure) {
            invocation
                    .console()
                    .notice("warning: cannot look for commits that sessions have left in " + project.path() + ": "
                            + failure.text());
            return Optional.empty();
        }
    }

    /** For a project that is withdrawn or replaced, and has no session left. */
    void cleanUp() {
        cleanUp(folder(), false, invocation.console());
    }

    /** Deletes a project's private git directories, unless they are in use or may hold commits that the user lacks. */
    static void cleanUp(Path folder, boolean isInUse, Reporter reporter) {
        try {
            if (isInUse || !PrivateGit.deleteIfSettled(folder)) {
                reporter.notice(
                        folder + " stays, as it may hold commits that you lack. Run `sv init` and `sv pull` in its "
                                + "project to get them. For a copy of that project, see \"Git in a project\" in the manual.");
            }
        } catch (IOException e) {
            reporter.notice("cannot delete " + folder + ": " + Failure.of(e).text());
        }
    }

    private VaultContext ofVault() throws IOException {
        return VaultContext.of(
                invocation.context().platform(), invocation.context().host(), Image.running(), project.vault());
    }

    private Path folder() {
        VaultContext context = invocation.context();
        return new PrivateRepositories(context.with(
                        context.platform().layout().vault(context.vault().user(), project.vault())))
                .folderOf(project.share());
    }
}
