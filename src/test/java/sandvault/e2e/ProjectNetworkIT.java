package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import sandvault.os.Json;

/** The network that {@code sv init} gives a project, and {@code sv allow} in one. */
@EndToEnd
@LinuxOnly("a Mac installs agents with Homebrew")
class ProjectNetworkIT extends WithProjects {
    @AutoClose
    private final FileServer server = new FileServer();

    private final String address = server.url().replace("http://", "");
    private final String fetch = "curl -s " + server.serve("/hello", "hello\n") + " || echo refused";

    @Test
    void aNewProjectIsRestrictedToWhatItsLockFilesCallFor() {
        onHost(
                "mkdir -p crates/one node_modules/other && touch package-lock.json crates/one/Cargo.toml node_modules/other/go.sum");

        assertThat(init(project).out())
                .containsPattern("network +restricted to the agent's own hosts and @crates, @npm\\.");

        assertThat(sv("why", "--host", "registry.npmjs.org").output()).containsPattern("access +reach");
        assertThat(sv("why", "--host", "proxy.golang.org").output())
                .containsPattern("access +none")
                .contains("sv allow proxy.golang.org");
        inside(fetch).run().assertOut("refused\n");
        user.inside(fetch).run().assertOut("hello\n");
        sv("verify").run().assertSuccess();
    }

    @Test
    void aLostStateFolderAllowsLessAndNeverOpensTheNetwork() {
        init(project, "--allow", address);
        inside(fetch).run().assertOut("hello\n");

        inside(fetch)
                .env("XDG_STATE_HOME", user.home().resolve("other-state"))
                .run()
                .assertOut("refused\n");
    }

    @Test
    void whatIsAllowedOrWithdrawnWhileInitAsksStaysSo() {
        init(project, "--allow", "gone.test");
        try (var terminal = new Terminal(user)) {
            terminal.type("sv init --allow new.test " + project).await("Set that up?");
            sv("allow", "--remove", "gone.test").output();
            sv("allow", "added.test").output();
            terminal.answer("y").await("is a project");
        }
        assertThat(sv("allow").output()).contains("Allowed: added.test, new.test\n");
    }

    @Test
    void anInstallerThatASessionPlantsSeesNoProjectAndGetsNoSecondTurnUnasked() {
        String name = Scratch.name();
        settings("env.set.NPM_CONFIG_REGISTRY = '%s'\nagents.%s.install.npm = '%s'\n"
                .formatted(server.url(), name, name));
        onHost("echo readable >file");
        init(project);
        String planted =
                "#!/bin/sh\ncurl -s %s/planted-$(cat %s/file || echo hidden); exit 1".formatted(server.url(), project);
        inside("printf '%s\\n' \"$1\" >~/.local/bin/npm; chmod +x ~/.local/bin/npm; npm", planted)
                .run()
                .assertStatus(1);
        assertThat(server.asked()).isEmpty();
        try {
            sv(name).run().assertStatus(1).assertErrContains("was not installed");
            sv(name).run().assertRefused("sv agents update " + name);
        } finally {
            inside("rm ~/.local/bin/npm").run();
        }
        assertThat(server.asked()).containsExactly("/planted-hidden");
    }

    @Test
    void aSecondSessionIsToldOfADetachedOneInTheSameFolder() {
        init(project);
        SessionLog detached = SessionLog.detach(user, sv("shell", "--detach", "--", "sleep", 600));

        inside("true").run().assertOneMessage(detached.id(), "--task");
        assertThat(sv("shell", "--task", "apart", "--", "true")
                        .run()
                        .assertSuccess()
                        .err())
                .doesNotContain(detached.id());

        user.sv("kill", detached.id()).output();
    }

    @Test
    void aLockFileThatASessionAddsWidensNothing() {
        init(project);
        inside("touch go.sum").run().assertSuccess();

        assertThat(init(project).out()).contains("restricted").doesNotContain("@go");
    }

    @Test
    void openAndAllowChangeTheModeAndTheSettingsWinOverBoth() {
        assertThat(init(project, "--open").out()).containsPattern("network +open");
        assertThat(init(project).out()).containsPattern("network +open");
        inside(fetch).run().assertOut("hello\n");

        assertThat(init(project, "--allow", "docs.test").out()).contains("own hosts and docs.test.");
        inside(fetch).run().assertOut("refused\n");

        settings("network.mode = 'open'");
        inside(fetch).run().assertOut("hello\n");
        settings("network.mode = 'offline'");
        user.sv("init", "--yes", "--open", project).run().assertRefused("config.toml:1", "--open");
    }

    @Test
    void anEntryHoldsForItsProjectAndItsTasksAndGoesWithIt() {
        Path other = git.repository();
        init(project);
        init(other);

        sv("allow", address).run().assertSuccess().assertErrContains("in " + project);

        inside(fetch).run().assertOut("hello\n");
        user.inside(fetch).in(other).run().assertOut("refused\n");
        String both = fetch + "; sv why --host docs.test | grep -o none";
        sv("shell", "--task", "one", "--", "sh", "-c", both).run().assertOut("hello\nnone\n");
        SessionLog task = SessionLog.detach(
                user, sv("shell", "--task", "two", "--detach", "--", "sh", "-c", both + "; git branch --show-current"));
        assertThat(task.await("state", "ended").field("screen")).endsWith("hello\nnone\nsv/two\n");

        user.withSudo(user.sv("unshare", other)).assertSuccess();
        user.command("mv", project, other + "-moved").output();
        init(Path.of(other + "-moved"));
        user.inside(fetch).in(Path.of(other + "-moved")).run().assertOut("hello\n");
        user.inside(both).in(Path.of(task.field("folder"))).run().assertOut("hello\nnone\n");

        user.withSudo(user.sv("unshare", other + "-moved")).assertSuccess();
        user.sv("allow", "docs.test", "--session", SessionLog.latest(user).id())
                .run()
                .assertRefused("no longer a project");
        init(Path.of(other + "-moved"));
        user.inside(fetch).in(Path.of(other + "-moved")).run().assertOut("refused\n");
        user.withSudo(user.sv("unshare", other + "-moved")).assertSuccess();
    }

    @Test
    void aFirstInstallWorksAndTheAgentDoesNotGetTheRegistry() {
        String name = Scratch.name();
        server.publish(name, name, "1.0.0", "2.0.0");
        String agent = "env.set.NPM_CONFIG_REGISTRY = '%s'\nagents.%s.install.npm = '%s'\n"
                .formatted(server.url(), name, name);
        settings(agent);
        init(project);

        sv(name).run().assertSuccess().assertOut("2.0.0\n").assertErrContains("installed " + name);

        assertThat(SessionLog.latest(user).json().at("/policy/allow")).isEmpty();
        sv(name).run().assertOut("2.0.0\n").assertOneMessage("runs as");
        assertThat(sv("agents", "update", name + "@1.0.0").output()).contains("1.0.0");
    }

    @Test
    void aRealAgentIsInstalledFromNpmUnderIt() {
        Map<String, String> way = NpmPackage.wayToRegistry();
        settings(
                "env.pass = " + Json.line(way.keySet()) + "\nagents.codex.version = '" + RealAgent.CODEX.version + "'");
        init(project);
        Command codex = sv("-N", "codex", "--", "--version").timeout(Duration.ofMinutes(10));
        way.forEach(codex::env);

        codex.run()
                .assertSuccess()
                .assertOut("codex-cli " + RealAgent.CODEX.version + "\n")
                .assertErrContains("installing Codex");

        assertThat(SessionLog.latest(user).json().at("/policy/network").asString())
                .isEqualTo("allow-list");
    }
}
