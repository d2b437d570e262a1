package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent's start in a repository that the sandbox cannot see. */
@EndToEnd
class FirstStartIT extends WithProjects {
    private static final String QUESTION = "[P/c/w]";
    private static final String START = "sv wreck -- 'echo in $PWD'";

    @Test
    void withNoInstallationOneAnswerGivesAWorkingAgent() {
        try (HostUser fresh = HostUser.create()) {
            Path app = fresh.home().resolve("app");
            fresh.settings("[agents.wreck]\ncommand = '/bin/sh'\nargs = ['-c']");
            fresh.outside("git init -q app && echo A=hush >app/.env").output();
            try (var terminal = new Terminal(fresh)) {
                terminal.type("cd app")
                        .type(START)
                        .await(QUESTION)
                        .press("Enter")
                        .awaitLine("in " + app)
                        .awaitPrompt();
                assertThat(terminal.screen()).containsPattern("hidden +\\.env");
                fresh.withdrawSudo();

                terminal.type("sv wreck -- 'echo again $PWD'").awaitLine("again " + app);
                assertThat(terminal.screen()).containsOnlyOnce(QUESTION);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"clone", "w"})
    void anotherAnswerIsRememberedUntilItIsWithdrawn(String answer) {
        Path expected = answer.equals("clone") ? git.cloneOf(project) : user.workspace();
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project)
                    .type(START)
                    .await(QUESTION)
                    .type("yes please")
                    .await("Type project or")
                    .type(answer)
                    .awaitLine("in " + expected)
                    .awaitPrompt();

            terminal.type("sv wreck -- 'echo again $PWD'")
                    .await("you chose")
                    .awaitLine("again " + expected)
                    .awaitPrompt();
            sv("unshare", ".").run().assertSuccess().assertOneMessage("asks again");
            terminal.type("clear").type(START);
            Await.untilAsserted(() -> assertThat(terminal.screen()).endsWith(QUESTION));
            terminal.press("C-d").await("nothing was changed");
        }
        assertThat(sv("projects").output()).doesNotContain(project.toString());
    }

    @Test
    void withNoTerminalOrWithYesItStartsInTheWorkspaceAndSaysSo() {
        sv("wreck", "--", "pwd")
                .run()
                .assertOut(user.workspace() + "\n")
                .assertErrContains("cannot see " + project, "sv init");

        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project)
                    .type("sv --yes wreck -- 'echo in $PWD'")
                    .awaitLine("in " + user.workspace());

            assertThat(terminal.screen()).contains("cannot see").doesNotContain(QUESTION);
        }
    }

    @Test
    void aMovedProjectIsOfferedAtItsNewPlace() {
        Path moved = project.resolveSibling("moved");
        init(project);
        user.command("mv", project, moved).output();
        user.grantSudo();
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + moved)
                    .type(START)
                    .await("has moved")
                    .answer("y")
                    .awaitLine("in " + moved);
        } finally {
            user.withdrawSudo();
        }
    }
}
