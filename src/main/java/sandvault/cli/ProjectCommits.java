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
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.session.PrivateRepositories;
import sandvault.session.VaultContext;
import sandvault.vault.Project;

/** The commits in a project's private git directories, for the commands that need them outside a launch. */
record ProjectCommits(Invocation invocation, Project project) {
    /** Empty if no session can start in the project, or if it has no repository. */
    Optional<PrivateGit> privateGit() throws IOException {
        if (!hasPrivateGit()) {
            return Optional.empty();
        }
        VaultContext context = ofProject();
        new Invocation(invocation.line().withoutRebuild(), context, invocation.console())
                .setup()
                .ensure();
        return privateGitOf(context);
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

    /**
     * Brings the commits, runs the work that withdraws the project and ends its sessions, and cleans up after them. Their launchers
     * wait for the lock meanwhile, so that none of them finds the withdrawal half done.
     */
    void withdraw(Lock.Work withdrawal) throws IOException {
        if (Files.notExists(folder())) {
            withdrawal.run();
            return;
        }
        Optional<PrivateGit> brought = bringLeftovers();
        // The repositories can be found only while the project is on record.
        Optional<PrivateGit> git = brought.isPresent() ? brought : privateGitWithoutBuild();
        var _ = PrivateGit.locking(folder(), invocation.console(), () -> {
            withdrawal.run();
            git.ifPresent(this::releaseBorrowedCommits);
            cleanUp();
            return true;
        });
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

    private void releaseBorrowedCommits(PrivateGit git) {
        try {
            git.releaseBorrowedCommits();
        } catch (Failure | IOException e) {
            invocation
                    .console()
                    .notice("warning: cannot delete sv's refs under refs/sandvault/ in " + project.path() + ": "
                            + Failure.textOf(e));
        }
    }

    /** It can start no session. Empty too if the settings are faulty, which must not keep a project from being withdrawn. */
    private Optional<PrivateGit> privateGitWithoutBuild() throws IOException {
        try {
            return hasPrivateGit() ? privateGitOf(ofProject()) : Optional.empty();
        } catch (Failure faultySettings) {
            return Optional.empty();
        }
    }

    private Optional<PrivateGit> privateGitOf(VaultContext context) throws IOException {
        Policy policy = context.policy(true);
        return policy.privateGit().isEmpty()
                ? Optional.empty()
                : Optional.of(new PrivateGit(context, policy, invocation.console()));
    }

    private boolean hasPrivateGit() {
        return project.isInPlace() && !Files.notExists(folder());
    }

    private VaultContext ofProject() throws IOException {
        return Invocation.SETTINGS.load(ofVault().in(Optional.of(project.path()), List.of()));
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
