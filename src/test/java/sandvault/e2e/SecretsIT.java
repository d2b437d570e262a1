package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
@LinuxOnly("it is about the mounts that hide files")
class SecretsIT extends WithProjects {
    private static final String WAIT_FOR_GO = "echo ready; until test -e go; do sleep 0.05; done; ";

    @BeforeEach
    void addSecrets() {
        onHost(
                "mkdir config && printf 'URL=hush\\n# OLD=hush\\n' >.env && echo URL=example >.env.example && ssh-keygen -q -N '' -f config/deploy");
    }

    @Test
    void aHiddenFileCannotBeReadChangedRenamedOrLinked() {
        assertThat(init(project).out()).contains(".env, config/deploy");

        inside("""
                cat .env config/deploy .env.example
                for attempt in 'echo x >>.env' 'chmod 666 .env' 'rm .env' 'mv .env a' 'ln .env b' 'cp file c && mv c .env' 'mv config d' \
                    'unshare -Urm umount .env' 'grep -r -e hush -e PRIVATE . /dev/.sv-hidden/[0-9]'; do
                    ! sh -c "$attempt" >/dev/null 2>&1 || echo "worked: $attempt"
                done
                """).run().assertSuccess().assertOut("URL=\nURL=example\n");

        assertThat(onHost("cat .env config/deploy")).contains("URL=hush", "PRIVATE KEY");
        assertThat(sv("why", ".env").output()).contains("none", "a .env file", "show");
        assertThat(inside("sv why config/deploy").output()).contains("none", "secret");
        assertThat(sv("verify").output()).contains("see " + project + "/.env", "change a hidden secret");
    }

    @Test
    void patternsAreMatchedAtEachLaunchAndApplyToShares() {
        Path share = git.repository();
        init(project);
        user.withSudo(user.sv("share", share)).assertSuccess();
        for (Path folder : List.of(project, share)) {
            git.in(folder, "mkdir data && echo hush | tee a.db data/b && echo A=b | tee .env.local >.env.test");
        }
        settings("secrets.hide = ['*.db', 'data/']\nprojects.'%s'.secrets.show = ['.env.test']".formatted(project));
        String script = "cat a.db .env.local .env.test; ! (ls data || cat data/b || mv data c) 2>/dev/null";

        inside(script).run().assertPrints("A=", "A=b");
        inside(script).in(share).run().assertPrints("A=b", "A=b");
        assertThat(sv("policy").output()).containsPattern(project + "/a.db .*\\*\\.db .*config.toml:1");
    }

    @Test
    void removingASymlinkDoesNotUncoverWhatItLedTo() {
        init(project);
        onHost(
                "mkdir store real real/keys && echo hush | tee values store/a >real/keys/a && ln -s values prod.env && ln -s store private && ln -s real link");
        settings("secrets.hide = ['private/', 'link/keys']");
        String script = "! grep -rs hush values store real && rm -f prod.env private link && echo denied";

        inside(script).run().assertSuccess().assertOut("denied\n");
        inside(script).run().assertPrints("denied");
        settings("secrets.show = ['values']");
        inside("cat values").run().assertPrints("hush");
    }

    @Test
    void anUndoSaysWhenItRemovesWhatCountsAsASecret() {
        init(project);
        inside("cp .env.example .env.local").output();

        assertThat(sv("undo", "--yes").output()).containsPattern("count as secrets now.*: .env.local");
        assertThat(project.resolve(".env.local")).doesNotExist();
    }

    @Test
    void closingAFolderDoesNotGetItsSecretPassedOver() {
        onHost("echo A=hush >config/.env");
        init(project);
        inside("chmod 0 config").output();

        inside("chmod 700 config 2>/dev/null; ! cat config/.env 2>/dev/null && echo denied")
                .run()
                .assertSuccess()
                .assertOut("denied\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sed -i s/hush/hush2/ .env",
                "mv .env .env~ && echo URL=hush2 >.env && rm .env~",
                "mv config old && mkdir config && echo hush2 >config/deploy"
            })
    void aFileThatTheHostReplacesIsCoveredAgainAndNamed(String save) {
        init(project);
        String covered = "until ! grep -qs hush .env config/deploy; do sleep 0.05; done; cat .env config/deploy; "
                + "! rm .env 2>/dev/null && until grep -q \" $PWD/config \" /proc/self/mountinfo; do sleep 0.05; done && ! mv config moved 2>/dev/null";
        try (Running session = inside(WAIT_FOR_GO + covered).start().awaitOut("ready")) {
            onHost(save + " && touch go");

            session.finish()
                    .assertSuccess()
                    .assertOut("ready\nURL=\n")
                    .assertErrContains("may have been seen", save.contains("config") ? "config/deploy" : "/.env");
        }
        sv("undo", "--yes").output();
        assertThat(onHost("cat .env config/deploy")).contains("hush2");
        user.awaitNoSession();
    }

    @Test
    void whatOutlastsASessionOverSshHasItsFileCoveredAgainToo() {
        init(project);
        String later =
                "until test -e go; do sleep 0.05; done; until ! grep -q hush .env; do sleep 0.05; done; cat .env >seen.new; mv seen.new seen";
        try (var sshd = new Sshd()) {
            settings("ssh.port = " + sshd.port());
            sv("--ssh", "shell", "--", "sh", "-c", "setsid -f sh -c \"$0\" </dev/null >/dev/null 2>&1; pwd", later)
                    .run()
                    .assertPrints(project);
        }

        onHost("sed -i s/hush/hush2/ .env && touch go");

        Await.untilAsserted(() -> assertThat(project.resolve("seen")).hasContent("URL="));
        user.awaitNoSession();
    }

    @Test
    void anEditInPlaceStaysHiddenAndInNoDiffOrUndo() {
        init(project);
        try (Running session = inside(WAIT_FOR_GO + "cat .env").start().awaitOut("ready")) {
            onHost("echo MORE=hush >>.env && touch go");

            assertThat(session.finish().assertOut("ready\nURL=\n").err()).doesNotContain("seen");
        }
        assertThat(sv("diff", "--patch").output()).contains("go").doesNotContain("hush");
        sv("undo", "--yes", "--", ".env").run().assertRefused("hidden");
    }

    @Test
    void aSessionWhoseFileCannotBeCoveredAgainIsEnded() {
        init(project);
        try (Running session = inside("echo ready; exec sleep 600").start().awaitOut("ready")) {
            ProcessHandle watcher = session.descendants().stream()
                    .filter(process -> process.info().commandLine().orElse("").contains("keep-hidden.pl"))
                    .findFirst()
                    .orElseThrow();
            try (Running _ = Command.sh(
                            "exec strace -f -e trace=move_mount -e inject=move_mount:error=EPERM -p $1 2>&1",
                            watcher.pid())
                    .start()
                    .awaitOut("attached")) {
                onHost("sed -i s/hush/hush2/ .env");

                session.finish().assertStatus(1).assertErrContains("was ended", "cannot cover a hidden file");
            }
        }
    }

    @Test
    void theSearchOfHistoryRunsNothingThatARepositoryNames() {
        onHost("""
                git config remote.origin.url .
                git config remote.origin.promisor true
                git config remote.origin.uploadpack "touch $1; false"
                rm -f .git/objects/$(git rev-parse HEAD^{tree} | sed 's#..#&/#')
                ! git log -- .env 2>/dev/null
                rm "$1"
                """, canary);

        init(project).assertErrContains("cannot tell whether git's history");

        assertThat(canary).doesNotExist();
    }

    @Test
    void norDoesItEnterARepositoryThatASessionMadeBeforeAMove() {
        Path moved = project.resolveSibling("moved");
        init(project);
        inside("git init -q inner && echo A=b >inner/.env").output();
        user.command("mv", project, moved).output();

        init(moved).assertErrContains("sv runs no git there", "sv init --trust");
    }

    @Test
    void historyThatHoldsASecretDrawsAWarningAndNoCloneGetsAHiddenFile() {
        onHost("git add .env && git commit -qm oops && git rm -q --cached .env && git commit -qm removed");

        Result result = init(project).assertErrContains("history", "holds .env,");

        assertThat(result.err()).doesNotContain("deploy");
        assertThat(sv("doctor").output()).contains("history");
        git.cloneAndRun("ls -A . config", "--with-changes", project)
                .run()
                .assertSuccess()
                .assertErrContains("not brought along: .env, config/deploy");
        assertThat(git.cloneOf(project).resolve("config/deploy.pub")).exists();
        assertThat(git.cloneOf(project).resolve(".env")).doesNotExist();
        user.sv("cp", project.resolve(".env")).run().assertRefused("hidden");
    }
}
