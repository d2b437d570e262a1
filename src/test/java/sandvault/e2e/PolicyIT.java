package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

@EndToEnd
class PolicyIT {
    private final HostUser user = HostUser.shared();

    @Test
    void theTableNamesTheWorkspaceAsWritable() {
        assertThat(user.sv("policy").output()).containsPattern("(?m)^write +" + user.workspace() + " ");
    }

    @Test
    void eachRowHasItsSource() {
        Path folder = user.folderIn(user.home());
        Path file = user.write(
                folder.resolve("sandvault/config.toml"), "[env]\npass = ['TOKEN']\nset.EDITOR = 'secret-value'");

        assertThat(user.sv("policy").env("XDG_CONFIG_HOME", folder).output())
                .containsPattern("(?m)^reach .* built in$")
                .containsPattern("(?m)^inherit +TOKEN .* " + file + ":2$")
                .containsPattern("(?m)^inherit +EDITOR .* " + file + ":3$")
                .doesNotContain("secret-value");
        assertThat(user.sv("-x", "policy").output()).containsPattern("(?m)^write +/ .* -x$");
        assertThat(JsonMapper.shared()
                        .readTree(user.sv("policy", "--json").output())
                        .findValuesAsString("target"))
                .contains(user.workspace().toString());
    }

    @Test
    void aSessionIsToldItsOwnPolicy() {
        assertThat(user.sv("shell", "--", "sv", "policy").output())
                .isEqualTo(user.sv("policy").output());
    }

    @Test
    void loginsInTheHomeAreListedAndFilesWithoutOneAreNot() {
        try (HostUser own = HostUser.create().install()) {
            own.inside("""
                            cd && mkdir -p .codex .copilot .config/gh .pi elsewhere .local/share/opencode
                            echo '{"tokens": {"refresh_token": "made-up-secret"}}' >.codex/auth.json
                            echo 'machine example.com login me password made-up-secret' >.netrc
                            echo '{"loggedInUsers": [{"login": "me"}]}' >.copilot/config.json
                            printf 'github.com:\\n    user: me\\n' >.config/gh/hosts.yml
                            cp .codex/auth.json elsewhere/ && ln -s ../elsewhere .pi/agent
                            ln -s ../../../elsewhere/auth.json .local/share/opencode/auth.json
                            mkfifo .git-credentials
                            test -s .claude.json
                            """).run().assertSuccess();
            String home = own.inside("echo $HOME").output().strip();

            Result text = own.sv("policy").run().assertSuccess().assertQuiet();

            assertThat(text.lines().stream().filter(line -> line.startsWith("login ")))
                    .satisfiesExactly(
                            line -> assertThat(line).contains(home + "/.codex/auth.json", "Codex"),
                            line -> assertThat(line).contains(home + "/.netrc"));
            assertThat(text.out()).doesNotContain("made-up-secret");
            assertThat(own.inside("sv policy").output())
                    .isEqualTo(own.sv("policy").output());
            assertThat(JsonMapper.shared()
                            .readTree(own.sv("policy", "--json").output())
                            .valueStream()
                            .filter(row -> row.path("access").asString().equals("login"))
                            .map(row -> row.path("target").asString()))
                    .containsExactly(home + "/.codex/auth.json", home + "/.netrc");
        }
    }

    @Test
    void bothRenderingsCanBeReadOnEitherSystem() {
        assertThat(user.sv("policy", "--native", "--platform", "linux").output())
                .contains("--unshare-pid", "/srv/sandvault/" + user.name() + "/shared");
        assertThat(user.sv("policy", "--native", "--platform", "macos").output())
                .contains("(version 1)", "(deny lsopen)", "=/Users/Shared/sv-" + user.name());
    }

    @Test
    void readingThePolicyInstallsNothing() {
        try (HostUser newcomer = HostUser.create()) {
            newcomer.sv("policy", "--native").run().assertSuccess().assertQuiet();

            assertThat(Machine.CURRENT.userExists(newcomer.account())).isFalse();
        }
    }

    @Test
    void anUnknownPlatformIsRefused() {
        user.sv("policy", "--platform", "windows").run().assertRefused("windows", "linux or macos");
    }

    @Test
    @LinuxOnly("it wraps bubblewrap")
    void noSessionStartsUntilTheProbesPass() {
        try (HostUser newcomer = HostUser.create();
                PrivateMachine machine = new PrivateMachine(newcomer)) {
            machine.root("""
                    mv /usr/bin/bwrap /usr/bin/bwrap.real
                    cat >/usr/bin/bwrap <<'END'
                    #!/bin/bash
                    words=()
                    for word; do
                        [[ $word != --seccomp ]] || words+=(--bind /tmp /tmp --bind /var/tmp /var/tmp)
                        words+=("$word")
                    done
                    exec /usr/bin/bwrap.real "${words[@]}"
                    END
                    chmod 755 /usr/bin/bwrap
                    """);

            machine.enter(newcomer.sv("build")).run().assertStatus(1).assertErrContains("can read a hidden file");
            machine.enter(newcomer.inside("echo ran"))
                    .run()
                    .assertStatus(1)
                    .assertOut("")
                    .assertErrContains("not complete");

            machine.root("mv /usr/bin/bwrap.real /usr/bin/bwrap");
            machine.enter(newcomer.inside("echo ran")).run().assertPrints("ran");
        }
    }

    @Test
    @LinuxOnly("it wraps bubblewrap")
    void aCapThatAnOldBubblewrapCannotKeepIsNotPromised() {
        try (HostUser other = HostUser.create();
                var machine = new PrivateMachine(other)) {
            assertThat(machine.enter(other.sv("policy")).output()).contains("4000 MB");
            machine.root("""
        mv /usr/bin/bwrap /usr/bin/bwrap.real
        cat >/usr/bin/bwrap <<'END'
        #!/bin/sh
        # Like version 0.6.
        case " $* " in *" --size "*) echo 'bwrap: Unknown option' >&2; exit 1 ;; esac
        exec /usr/bin/bwrap.real "$@"
        END
        chmod 755 /usr/bin/bwrap
        """);

            assertThat(machine.enter(other.sv("policy")).output())
                    .contains("4096 processes")
                    .doesNotContain(" MB");
            assertThat(machine.enter(other.sv("verify")).output())
                    .contains("4096 processes")
                    .doesNotContain(" MB");
            machine.enter(
                            other.outside(
                                    "mkdir -p .config/sandvault && echo limits.temporary_mb = 5 >.config/sandvault/config.toml"))
                    .output();
            machine.enter(other.inside("echo ran")).run().assertRefused("config.toml:1", "bubblewrap 0.7");
        }
    }

    @Test
    void anAgentsPolicyIsTheOneThatItsSessionGets() {
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("gemini"), "rwxr-xr-x", "#!/bin/sh\nexec sv policy --json\n");
        HostUser any = HostUser.shared();

        String shown =
                any.sv("policy", "gemini", "--allow", "example.com", "--json").output();

        assertThat(shown).contains("generativelanguage.googleapis.com", "sv gemini");
        assertThat(any.sv("policy", "--allow", "example.com").output())
                .contains("example.com")
                .doesNotContain("googleapis");
        // A Mac's session also has the port of its proxy.
        String inForce = any.sv("gemini", "--no-snapshot", "--allow", "example.com")
                .env("PATH", software + ":" + any.path())
                .output();
        assertThat(inForce.lines()).containsSubsequence(shown.lines().toList());
        any.sv("policy", "nobody").run().assertRefused("no agent nobody");
    }
}
