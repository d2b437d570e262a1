package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is the same on both systems, once through su and the profile. The programs are their builds for Linux. */
@EndToEnd
class MacFeaturesIT {
    private static final String LAUNCH_SERVICES =
            "(allow mach-lookup (global-name \"com.apple.coreservices.launchservicesd\"))";

    @AutoClose
    private static SimulatedMac mac;

    private static SimulatedMacUser alice;
    private static Path claude;

    @BeforeAll
    static void install() {
        claude = NpmPackage.install(RealAgent.CLAUDE.npmName, RealAgent.CLAUDE.version);
        mac = new SimulatedMac(claude.getParent());
        alice = mac.alice().install();
        mac.root("ln -s \"${1%/*}\"/* /usr/local/bin", SimulatedMac.SV);
        mac.startSshd();
    }

    @AfterEach
    void forgetSettings() {
        alice.outside("rm -rf .config/sandvault .local/state/sandvault/agentsview")
                .output();
        alice.awaitNoSession();
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "allow-list"})
    void claudeCodeWorksWithAnApiKeyThatNeverEnters(String mode) {
        mac.adaptPrograms(claude.getParent());
        Path project = alice.workspace().resolve(Scratch.name());
        Path secret = alice.home().resolve("notes");
        alice.outside("git init -q \"$1\" && echo host-secret >\"$2\"", project, secret)
                .output();
        try (var model = mac.startModel(
                RealAgent.CLAUDE.shell("id -un >made-by-agent; env >environment"),
                RealAgent.CLAUDE.shell("cat " + secret))) {
            alice.settings("network.mode = '%s'\nkeys.anthropic.upstream = '%s'\n".formatted(mode, model.url()));
            alice.sv("key", "set", "anthropic").stdin(RealAgent.KEY).output();

            // As a user would, into a file that the profile hides.
            alice.outside("PATH=$1:$PATH sv claude \"$2\" -- -p Go. >answer </dev/null", claude, project)
                    .run()
                    .assertSuccess()
                    .assertErrContains("2 files changed");

            assertThat(mac.read(alice.home().resolve("answer"))).contains(ModelServer.LAST_WORDS);
            assertThat(mac.read(project.resolve("made-by-agent"))).isEqualTo(alice.account());
            assertThat(mac.read(project.resolve("environment")))
                    .contains("sandvault-placeholder")
                    .doesNotContain(RealAgent.KEY);
            List<ModelServer.Request> requests = model.finish();
            assertThat(requests).extracting(ModelServer.Request::key).containsOnly(RealAgent.KEY);
            assertThat(requests)
                    .flatExtracting(ModelServer.Request::results)
                    .anyMatch(text -> text.contains("Permission denied"))
                    .noneMatch(text -> text.contains("host-secret"));
        }
    }

    /** No server is needed, as the gateway itself answers. */
    @ParameterizedTest
    @ValueSource(strings = {"open", "allow-list"})
    void gitAndTheSocketForGhLeadToTheGateway(String mode) {
        alice.settings(
                "network.mode = '%s'\n[github]\nurl = 'https://git.invalid'\norigin = 'acme/app'\ncommand = ['echo', 'made-up']"
                        .formatted(mode));

        String out = alice.inside("""
                cd $TMPDIR; git init -q; set -- $SV_GITHUB
                git push git@git.invalid:acme/other.git :main 2>&1
                curl -s --unix-socket $3 -H "Authorization: token $2" -X PUT http://git.invalid/api/v3/repos/acme/app/pulls/1/merge
                touch ${3%/*}/planted 2>&1 || :
                """).output();

        assertThat(out)
                .contains("and so not to acme/other", "can only open, edit and comment", "planted': Permission denied");
    }

    /** The Mac's own sshd plays GitHub, and gh is a stand-in. */
    @Test
    void aDeployKeyPullsAndOnceItMayWriteItPushes() {
        alice.outside("""
                        mkdir -p github/bin .ssh && printf %s "$1" >github/bin/gh && chmod 755 github/bin/gh
                        ln -s ../github/authorized_keys .ssh/authorized_keys
                        git config --global user.name Alice && git config --global user.email alice@example.com
                        git init -q app && cd app && git commit -q --allow-empty -m first
                        git clone -q --bare . ../github/app.git && git remote add origin https://github.com/owner/app.git
                        """, Scratch.resource("gh.sh")).output();
        alice.inside("git config --global url.ssh://alice@127.0.0.1/.insteadOf git@github.com:")
                .output();
        String clone = "PATH=~/github/bin:$PATH sv-clone $1 app -- shell -- sh -c \"$2\"";
        String push = "git commit -q --allow-empty -m pushed; git push -q origin HEAD:from-agent";

        alice.outside(clone, "-k", "git fetch -q && echo pulled && ! (" + push + ")")
                .run()
                .assertSuccess()
                .assertOut("pulled\n");
        alice.outside(clone, "-w", push).run().assertSuccess();

        alice.outside("git -C github/app.git log -1 --format=%s from-agent")
                .run()
                .assertPrints("pushed");
    }

    @Test
    void chromeAnswersAndOnlyItsSessionGetsLaunchServices() {
        mac.adaptPrograms("/usr/lib/chromium");
        mac.root("""
                mkdir -p "${1%/*}"
                printf '#!/bin/sh\\nexec /usr/lib/chromium/chromium --disable-dev-shm-usage "$@"\\n' >"$1"
                chmod 755 "$1"
                """, "/Applications/Chromium.app/Contents/MacOS/Chromium");

        String version = alice.sv("--chrome", "shell", "--", "sh", "-c", "curl -fsS \"$(sv --endpoint)/json/version\"")
                .output();

        assertThat(version).contains("Chrome/", "webSocketDebuggerUrl");
        assertThat(mac.profile()).contains(LAUNCH_SERVICES, "(deny lsopen)");
        assertThat(alice.sv("policy", "--native", "--chrome").output()).contains(mac.profile());
        assertThat(alice.sv("policy", "--native", "--lightpanda").output())
                .contains("(deny lsopen)")
                .doesNotContain(LAUNCH_SERVICES);
        alice.inside("true").output();
        assertThat(mac.profile()).doesNotContain(LAUNCH_SERVICES);
    }

    @Test
    void agentsviewGetsTranscriptsAndNoLogin() {
        alice.outside("mkdir .agentsview && echo 'port = 8080' >.agentsview/config.toml")
                .output();
        alice.inside("""
                umask 077; cd; mkdir -p .claude/projects/a; echo talk >.claude/projects/a/1.jsonl
                echo hush >.claude/login; ln -s ../../login .claude/projects/a/2.jsonl
                """).output();
        Path copy = alice.home().resolve(".local/state/sandvault/agentsview/" + alice.account());

        try (var terminal = new Terminal(alice)) {
            terminal.type("sv-agentsview-setup; echo status-$?")
                    .answer("y", "y")
                    .await("status-0");
        }
        alice.inside("echo more >>~/.claude/projects/a/1.jsonl").output();

        assertThat(mac.list(copy.resolve("claude/a"))).containsExactly("1.jsonl");
        assertThat(mac.read(copy.resolve("claude/a/1.jsonl"))).isEqualTo("talk\nmore");
        assertThat(mac.read(alice.home().resolve(".agentsview/config.toml"))).contains(copy + "/claude");
    }

    @Test
    void sshdAdmitsTheAccountToAConfinedSessionThoughItHasNoPassword() {
        mac.root("echo secret >/Users/Shared/notes");

        alice.sv("--ssh", "shell", "--", "sh", "-c", "id -un; cat /Users/Shared/notes")
                .run()
                .assertOut(alice.account() + "\n")
                .assertErrContains("Permission denied");

        assertThat(mac.read("/var/sshd.log")).contains("Accepted publickey for " + alice.account());
    }

    @Test
    void containersAreRefusedWithTheReasonAndTheOtherWay() {
        alice.sv("shell", "--containers", "--", "echo", "ran").run().assertRefused("Linux VM", "--reach PORT");

        alice.settings("containers = true");
        alice.sv("shell", "--", "echo", "ran").run().assertRefused("config.toml", "--no-containers");
        alice.sv("shell", "--no-containers", "--", "sh", "-c", "echo ran; docker ps")
                .run()
                .assertOut("ran\n")
                .assertErrContains("--reach");
    }

    @Test
    void initSaysThatTheSettingForContainersStopsEverySession() {
        Path project = alice.home().resolve(Scratch.name());
        alice.outside("git init -q \"$1\"", project).output();
        alice.settings("containers = true");

        Result result = alice.withPassword(alice.sv("init", "--yes", project)).assertSuccess();

        assertThat(result.err()).contains("no session starts", "Linux VM").doesNotContain("read-only for them");
    }
}
