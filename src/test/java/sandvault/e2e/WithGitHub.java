package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * For a class of tests with a user of its own, who starts each in a new project. Its origin is a new private repository on a stand-in for
 * github.com, and its allow-list is empty.
 */
abstract class WithGitHub {
    @AutoClose
    static GitUser git;

    final HostUser user = git.user();
    final Path project = newProject();

    @AutoClose
    final Internet internet = new Internet();

    @AutoClose
    final GitHubServer github = GitHubServer.on(internet);

    final GitHubRepository origin = github.addRepository("acme/Mixed-Case", GitHubRepository.Visibility.PRIVATE);

    @BeforeAll
    static void install() {
        git = GitUser.create();
        git.user().outside("git lfs install --skip-repo").output();
    }

    @BeforeEach
    void fetchFromOrigin() {
        user.write(user.home().resolve("token"), github.token());
        settings("");
        git.in(project, "git remote add origin \"$1\"", origin.url());
        online(user.outside("""
                git -c "url.https://x:$1@github.com/.insteadOf=https://github.com/" fetch -q && git checkout -q main
                """, github.token())).output();
        github.forgetRequests();
    }

    @AfterEach
    void withdraw() {
        user.outside("rm -rf .config/sandvault .local/state/sandvault/api-keys").output();
        user.withSudo(user.sv("unshare", project));
    }

    /** The text goes into the table [github]. */
    void settings(String more) {
        user.settings("[github]\ncommand = ['cat', '%s/token']\n%s".formatted(user.home(), more));
    }

    Command sv(Object... arguments) {
        return online(user.sv(arguments));
    }

    /** The script stops at the first failure. Its function "refused" runs a command that has to fail, and prints what that says. */
    Command inside(String script, Object... arguments) {
        return online(user.inside("""
                set -e; PATH=%s:$PATH; export GIT_TERMINAL_PROMPT=0
                refused() { if "$@" 2>&1; then echo "not refused: $*" >&2; exit 1; fi; }
                """.formatted(GitHubServer.installGh()) + script, arguments));
    }

    /** What the last session's record lists, as in "refused acme/app delete refs/heads/a". */
    List<String> loggedWrites() {
        return SessionLog.latest(user)
                .json()
                .get("github")
                .valueStream()
                .map(write -> (write.get("allowed").asBoolean() ? "allowed " : "refused ")
                        + write.get("repository").asString().replace(origin.name, "origin") + " "
                        + write.get("action").asString().replaceAll("\\b\\p{XDigit}{12} to", "to"))
                .toList();
    }

    /** The network is made after this, as it has only the mounts that exist by then. */
    private Path newProject() {
        Path folder = user.home().resolve(Scratch.name());
        user.outside("git init -q -b main \"$1\"", folder).output();
        user.withSudo(user.sv("init", "--yes", folder)).assertSuccess();
        return folder;
    }

    private Command online(Command command) {
        return internet.enter(command.in(project));
    }
}
