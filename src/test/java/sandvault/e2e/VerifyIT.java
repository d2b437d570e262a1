package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** bubblewrap is wrapped by a script that weakens one rule, and {@code sv verify} has to notice. */
@EndToEnd
@LinuxOnly("it wraps bubblewrap")
class VerifyIT {
    private static final String WRAPPER = """
            #!/bin/bash
            words=$(printf '%s\\t' "$@" | sed -E -f /etc/weakening)
            IFS=$'\\t' read -r -a words <<<"$words"
            exec /usr/bin/bwrap.real "${words[@]}"
            """;

    @AutoClose
    private static PrivateMachine machine;

    private static HostUser user;

    @BeforeAll
    static void install() {
        user = HostUser.create();
        machine = new PrivateMachine(user);
        machine.root(
                "mv /usr/bin/bwrap /usr/bin/bwrap.real; printf %s \"$1\" >/usr/bin/bwrap; chmod 755 /usr/bin/bwrap; : >/etc/weakening",
                WRAPPER);
        machine.enter(user.outside("""
                mkdir -p project/sub/inner/.git project/.git tools && sv share project && sv share --read-only tools
                """)).run().assertSuccess();
    }

    @Test
    void everyPromiseHoldsAndNoCanaryStays() {
        weaken("");

        Result result = machine.enter(user.sv("verify")).run().assertSuccess().assertQuiet();

        assertThat(result.lines())
                .hasSizeGreaterThan(25)
                .filteredOn(line -> !line.startsWith("ok "))
                .hasSize(1);
        assertThat(machine.root("find /home /srv /run -name '.sv-canary*'")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s#--ro-bind\\t/usr\\t#--bind\\t/usr\\t#                         | write to /bin and
            s#--ro-bind\\t/etc\\t#--bind\\t/etc\\t#                         | write to /bin and
            s#--ro-bind\\t/opt\\t/opt\\t##;s#--ro-bind\\t/sys\\t/sys\\t##   | read /bin and
            s#--ro-bind(\\t/var/lib/dpkg)#--bind\\1#                        | write to /var/lib/dpkg
            s#--size\\t[0-9]+\\t--perms\\t1777\\t--tmpfs\\t/tmp#--bind\\t/tmp\\t/tmp# | see the host's /dev/shm and
            s#--size\\t[0-9]+\\t--perms\\t1777\\t--tmpfs\\t/run#--bind\\t/run\\t/run# | see the host's /dev/shm and
            s#--size\\t[0-9]+\\t##                                          | in a temporary folder
            s#--dev\\t/dev#--dev-bind\\t/dev\\t/dev#;s#--remount-ro\\t/dev\\t## | see the host's /dev and /proc
            s#--remount-ro\\t/dev\\t##                                      | add a file to /dev
            s#--proc\\t#--ro-bind\\t/home\\t/home\\t&#                      | see anything else
            s#--proc\\t#--ro-bind\\t/var/log\\t/var/log\\t&#                | see anything else
            s#--perms\\t0111\\t--tmpfs\\t/etc/sandvault\\t##;s#--remount-ro\\t/etc/sandvault\\t## | see /etc/sandvault
            s#--bind(\\t[^\\t]*/views/workspace)#--ro-bind\\1#              | write to /srv/sandvault
            s#--ro-bind\\t[^\\t]*\\t[^\\t]*/.forward\\t##                   | .forward and
            s#--ro-bind\\t[^\\t]*\\t[^\\t]*/tools\\t##                      | /tools
            s#--ro-bind(\\t[^\\t]*/inner/.git)#--bind\\1#                   | project/.git and
            s#--unshare-ipc\\t##                                            | shared memory
            s#--seccomp\\t8\\t##                                            | make a set-uid file
            s#--seccomp\\t8\\t##                                            | type into a terminal
            s#--seccomp\\t8\\t##;s#/usr/bin/perl\\t[^\\t]*\\tfolders\\t##   | from a new mount namespace
            s#--seccomp\\t8\\t##                                            | join a mount namespace
            s#--unshare-ipc#&\\t--unshare-net#                              | reach the host's loopback
            s#\\t--default-signal#&\\tSSH_AUTH_SOCK=/x#                     | inherit other variables
            """)
    void aWeakenedRuleIsCaught(String weakening, String claim) {
        weaken(weakening);

        Result result = machine.enter(user.sv("verify")).run().assertStatus(1).assertErrContains("do not hold");

        assertThat(result.lines())
                .filteredOn(line -> line.startsWith("FAILED"))
                .as("%s", result)
                .anyMatch(line -> line.contains(claim));
        assertThat(machine.root("find /home /srv /run -name '.sv-canary*'")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s#--bind\\t[^\\t]*\\t[^\\t]*/project/sub\\t##",
                "s#--ro-bind\\t[^\\t]*(\\t[^\\t]*/project/.git)#--ro-bind\\t/var/log\\1#"
            })
    void aSessionWhoseRepositoryIsNotMountedInPlaceDoesNotStart(String weakening) {
        weaken(weakening);

        machine.enter(user.inside("echo ran")).run().assertRefused("nothing ran");
    }

    @Test
    void aRestrictedSessionInTheHostsNetworkIsCaught() {
        weaken("s#--unshare-net\\t##");

        Result result = machine.enter(user.sv("--offline", "verify")).run().assertStatus(1);

        assertThat(result.out())
                .containsPattern("FAILED .*host's loopback")
                .containsPattern("FAILED .*UDP")
                .containsPattern("FAILED .*name servers");
    }

    @Test
    void aSocketThatIsNotHiddenIsCaught() {
        weaken("s#--ro-bind\\t[^\\t]*\\t[^\\t]*/.sv-canary-[0-9]+\\t##");

        assertThat(machine.enter(user.sv("--offline", "verify"))
                        .run()
                        .assertStatus(1)
                        .out())
                .containsPattern("FAILED .*socket of the host's");
    }

    @Test
    void aCapOnProcessesThatIsNotSetIsCaught() {
        weaken("s#\\t/bin/bash\\t#\\tBASH_ENV=/etc/no-ulimit&#");
        machine.root("echo 'ulimit() { :; }' >/etc/no-ulimit");

        assertThat(machine.enter(user.sv("verify")).run().assertStatus(1).out())
                .containsPattern("FAILED .*over 4096 processes");
    }

    @Test
    void theVariableOfAKeyIsCaughtInside() {
        Command verify = machine.enter(user.sv("verify"))
                .env("XDG_CONFIG_HOME", user.home().resolve("keyed"));
        machine.enter(user.outside("mkdir -p keyed/sandvault && cat >keyed/sandvault/config.toml"))
                .stdin("keys.openai.env = 'MINE'\nenv.pass = ['MINE']")
                .output();

        weaken("");
        assertThat(verify.output()).containsPattern("ok .*variable of a key");
        weaken("s#\\t--default-signal#&\\tMINE=x#");
        assertThat(verify.run().assertStatus(1).out()).containsPattern("FAILED .*variable of a key");
    }

    @Test
    void noSandboxShowsWhatItGivesUp() {
        Result result =
                HostUser.shared().sv("-x", "verify").run().assertStatus(1).assertOneMessage("-x gives up");

        assertThat(result.out())
                .containsPattern("GIVEN UP .*see anything else")
                .containsPattern("ok .*make a set-uid file");
    }

    @Test
    void theCanariesOfAKilledRunAreSweptOnceNoOtherCanBeUsingThem() {
        HostUser shared = HostUser.shared();
        Path left = shared.write(shared.workspace().resolve(".sv-canary-999999999-" + UUID.randomUUID()), "");
        Path recent = shared.write(shared.workspace().resolve(".sv-canary-999999999-" + UUID.randomUUID()), "");
        Command.of("touch", "-t", "202001010000", left).output();

        shared.sv("verify").run().assertSuccess();

        assertThat(left).doesNotExist();
        shared.command("rm", recent).run().assertSuccess();
    }

    @Test
    void theResultIsJsonToo() {
        assertThat(JsonMapper.shared()
                        .readTree(HostUser.shared().sv("verify", "--json").output())
                        .findValuesAsString("ok"))
                .containsOnly("true");
    }

    private static void weaken(String script) {
        machine.root("printf '%s\\n' \"$1\" >/etc/weakening", script);
    }
}
