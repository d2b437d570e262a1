package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
@LinuxOnly("it starts an sshd of its own, which launchd does on a Mac")
class SshIT {
    @AutoClose
    private static HostUser user;

    @AutoClose
    private static Sshd sshd;

    private final Path keys = user.home().resolve(".config/sandvault/authorized_keys.d");

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
        user.outside(
                        "for name in phone other; do ssh-keygen -q -t ed25519 -N '' -f $name; done; echo host-secret >secret; chmod 644 secret")
                .output();
        // A common setting, under which sshd would serve files itself.
        Path settings = Scratch.write(
                Scratch.folder().resolve("sshd_config"),
                "rw-r--r--",
                Command.sh("sed 's/^Subsystem.*/Subsystem sftp internal-sftp/' /etc/ssh/sshd_config")
                        .output());
        sshd = new Sshd("-f", settings);
    }

    @BeforeEach
    void addKey() {
        user.settings("ssh.port = " + sshd.port());
        user.outside("rm -rf \"$1\" .config/codeofhonor; mkdir \"$1\"; cp phone.pub \"$1\"", keys)
                .output();
    }

    @Test
    void anAgentInAPlainLoginSaysThatItHasNoSnapshot() {
        Path launcher = user.writeProgram(user.workspace().resolve("user/bin/pi"), "echo ran");
        try {
            ssh("phone", "$SV_GUEST/launchers/pi")
                    .run()
                    .assertOut("ran\n")
                    .assertOneMessage("pi gets no snapshot here");
        } finally {
            user.command("rm", launcher).output();
        }
    }

    @Test
    void aPlainLoginIsAConfinedSessionWithOrWithoutACommand() {
        String look = "echo $USER $PWD; test -n \"$SV_SESSION_ID\" && ! test -e "
                + user.home().resolve("secret") + " && exit 7";

        ssh("phone", look)
                .run()
                .assertStatus(7)
                .assertOut(user.account() + " " + user.workspace() + "\n")
                .assertQuiet();
        assertThat(ssh("phone").stdin(look).run().assertStatus(7).lines())
                .endsWith(user.account() + " " + user.workspace());
        assertThat(ssh("phone", "echo $SV_SESSION_ID").output())
                .matches("[0-9a-f-]{36}")
                .isNotEqualTo(ssh("phone", "echo $SV_SESSION_ID").output());
    }

    @Test
    void sftpIsConfinedToo() {
        user.command("scp")
                .args(options("phone"))
                .args("phone.pub", target() + ":copied")
                .run()
                .assertSuccess();
        assertThat(user.workspace().resolve("copied")).exists();

        user.command("scp")
                .args(options("phone"))
                .args(target() + ":/var/log/dpkg.log", ".")
                .run()
                .assertStatus(1)
                .assertErrContains("No such file");
        assertThat(Path.of("/var/log/dpkg.log")).exists();
    }

    @Test
    void keysAreAddedByCopyingAndRevokedByDeletingInEitherFolder() {
        ssh("other", "true").run().assertStatus(255).assertErrContains("Permission denied");

        user.write(
                user.home().resolve(".config/codeofhonor/sandvault/authorized_keys.d/saved on windows"),
                "\ufeff" + user.command("cat", "other.pub").output() + "\r\n");
        user.command("rm", keys.resolve("phone.pub")).output();

        ssh("other", "echo in").run().assertPrints("in");
        ssh("phone", "true").run().assertStatus(255);
    }

    @Test
    void aNonKeyIsSkippedAndAPrivateKeyStopsTheRun() {
        user.write(keys.resolve("notes"), "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAA cut short\n");
        user.inside("true").run().assertSuccess().assertOneMessage(keys + "/notes", "skipped");

        user.command("cp", "other", keys).output();
        user.inside("echo ran").run().assertStatus(1).assertOut("").assertErrContains(keys + "/other is a private key");
    }

    @Test
    void aKeyThatIsLimitedToOneCommandGetsNoShell() {
        user.write(
                keys.resolve("backup"),
                "restrict,command=\"true\" " + user.command("cat", "other.pub").output());

        ssh("other", "echo ran").run().assertStatus(255);
        user.inside("true").run().assertSuccess().assertOneMessage("command=", "skipped");
    }

    @Test
    void theTmuxOfAnUnconfinedSessionIsOutOfReach() {
        try (Running unconfined = user.sv(
                        "-x", "-s", "shell", "--", "sh", "-c", "tmux new -d && echo ready && cat; tmux kill-server")
                .start()
                .awaitOut("ready")) {
            ssh("phone", "! tmux ls 2>/dev/null && echo none").run().assertPrints("none");
            unconfined.finish().assertSuccess();
        }
    }

    @Test
    void noKeyIsAdmittedWhereSshdWouldReadTheSandboxsVariables() {
        Path gate = Path.of("/etc/sandvault/ssh", user.account());
        String key = user.command("cut", "-d", " ", "-f2", "phone.pub").output();
        try (Namespace machine = Namespace.privateEtc()) {
            assertThat(machine.enter(user.command(gate, key)).output()).contains(key);

            machine.enter(Command.sh("echo 'PermitUserEnvironment yes' >>/etc/ssh/sshd_config"))
                    .output();

            machine.enter(user.command(gate, key)).run().assertPrints();
            assertThat(machine.enter(user.sv("doctor")).output()).contains("PermitUserEnvironment");
        }
    }

    @Test
    void theAgentCannotAddAKeyRunAFileFirstOrForwardAPort() {
        Path mark = Scratch.folder().resolve("mark");
        Command.of("chmod", "777", mark.getParent()).output();
        user.inside("""
                mkdir -p -m 700 ~/.ssh; cd; cat >.ssh/authorized_keys; cp .ssh/authorized_keys .ssh/authorized_keys2
                for file in .ssh/rc .bashrc .bash_profile; do echo "touch $1 2>/dev/null" >>$file; done
                ! (echo LD_PRELOAD=/x.so >.pam_environment || rm -f .pam_environment) 2>/dev/null
                """, mark)
                .stdin(user.command("cat", "other.pub").output() + "\n")
                .run()
                .assertPrints();

        ssh("other", "true").run().assertStatus(255);
        ssh("phone", "echo ran").run().assertPrints("ran");
        assertThat(mark).doesNotExist();
        ssh("phone", "-W", "127.0.0.1:" + sshd.port()).run().assertStatus(255).assertErrContains("forwarding failed");
        ssh("phone", "-o", "ExitOnForwardFailure=yes", "-R", "0:127.0.0.1:9", "true")
                .run()
                .assertStatus(255)
                .assertErrContains("forwarding failed");
    }

    @Test
    void aTmuxSurvivesADroppedConnectionAndTheNextLoginAttaches() {
        String login =
                "ssh " + Arrays.stream(options("phone")).map(Object::toString).collect(Collectors.joining(" ")) + " -t "
                        + target();
        try (var terminal = new Terminal(user)) {
            terminal.type("TERM=xterm " + login + " tmux new -s work")
                    .await("[work]")
                    .type("kept=$((6 * 7)); echo set-$kept")
                    .await("set-42");
        }
        Await.untilAsserted(
                () -> ssh("phone", "tmux ls -F '#S #{session_attached}'").run().assertPrints("work 0"));

        try (var terminal = new Terminal(user)) {
            terminal.type("TERM=xterm " + login + " tmux attach")
                    .await("[work]")
                    .type("echo still-$kept")
                    .await("still-42")
                    .type("exit")
                    .awaitPrompt();
        }
        user.awaitNoSession();
    }

    @Test
    void whatASessionLeavesLivesOnAndHoldsNoStreamButItsBrowserGoes() {
        try (Running session = user.sv(
                        "--ssh", "shell", "--", "sh", "-c", "mkfifo ~/stop; cat ~/stop >/dev/null 2>&1 & echo left")
                .start()) {
            session.finish().assertPrints("left");
        }
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(
                software.resolve("lightpanda"),
                "rwxr-xr-x",
                "#!/bin/sh\necho '\"server running\" address=127.0.0.1:9'; exec sleep 600\n");
        user.sv("-s", "-b", "shell", "--", "pgrep", "-cf", "^sleep 600")
                .env("PATH", software + ":" + user.path())
                .run()
                .assertPrints(1);

        Await.untilAsserted(() -> assertThat(user.sandboxProcesses())
                .anyMatch(process -> process.endsWith("/stop"))
                .noneMatch(process -> process.endsWith("sleep 600")));
        user.inside("echo >~/stop").output();
        user.awaitNoSession();
    }

    @Test
    void aLoginAfterARebootGetsThePolicyOfThatMoment() {
        Installation installation = new Installation(user);
        installation.views().forEach(view -> Command.of("umount", view).output());
        Command.of("rm", "-rf", "--one-file-system", installation.runFolder()).output();
        user.settings("env.set.NEW = 'value'");
        ssh("phone", "echo $NEW").run().assertPrints("value");

        user.settings("oops");
        ssh("phone", "echo ran").run().assertRefused("config.toml:1");
    }

    @Test
    void sshModeIgnoresTheUsersSettingsAndAgentAndTouchesNoKnownHosts() {
        user.write(user.home().resolve(".ssh/config"), "Host *\nProxyCommand false\nForwardAgent yes\n");

        user.command("ssh-agent", "sv", "--ssh", "shell", "--", "sh", "-c", "echo ${SSH_AUTH_SOCK-none}; exit 255")
                .run()
                .assertStatus(255)
                .assertOut("none\n")
                .assertQuiet();

        assertThat(user.home().resolve(".ssh/known_hosts")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "INT", "HUP"})
    void aSignalToSvReachesTheProgram(String signal) {
        try (Running session = user.sv(
                        "-s",
                        "shell",
                        "--",
                        "sh",
                        "-c",
                        "trap 'exit 9' $0; echo ready; while :; do sleep 0.1; done",
                        signal)
                .start()) {
            session.awaitOut("ready").signal(signal).finish().assertStatus(9);
        }
    }

    @Test
    void killingSvEndsTheProgram() {
        try (Running session = user.sv("-s", "shell", "--", "sh", "-c", "trap '' HUP; echo ready; exec sleep 600")
                .start()) {
            session.awaitOut("ready").signal("KILL");
            user.awaitNoSession();
        }
    }

    @Test
    void whenItsSshClientIsKilledSvEndsTheProgramBeforeItReturns() {
        try (Running session = user.sv("-s", "shell", "--", "sh", "-c", "trap '' HUP; echo ready; exec sleep 600")
                .start()
                .awaitOut("ready")) {
            List<ProcessHandle> client = session.descendants();
            assertThat(user.sandboxProcesses()).anyMatch(line -> line.contains("sleep 600"));

            client.forEach(ProcessHandle::destroyForcibly);

            session.finish().assertStatus(137);
            assertThat(user.sandboxProcesses()).noneMatch(line -> line.contains("sleep 600"));
        }
    }

    @Test
    void aShellGetsATerminalAndACommandDoesNot() {
        try (var terminal = new Terminal(user)) {
            terminal.type("sv -s shell -- sh -c 'test -t 0 || echo no-$((1))'")
                    .await("no-1")
                    .awaitPrompt();
            terminal.type("sv -s shell").await(user.workspace().toString()).resize(120, 40);
            terminal.type("sh -c 'echo sleeping-$((1)); exec sleep 600'")
                    .await("sleeping-1")
                    .press("C-c")
                    .type("stty size; exit 5")
                    .awaitLine("40 120")
                    .awaitPrompt();
            terminal.type("echo status-$?").await("status-5");
        }
    }

    @Test
    void aServerThatIsOffAnotherHostKeyAndARejectedKeyEachGetTheirRemedy() {
        user.settings("ssh.port = " + Sshd.freePort());
        user.sv("-s", "shell").run().assertRefused("no SSH server answers", "start it");

        Path other = Scratch.folder().resolve("key");
        Command.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", other).output();
        try (var impostor = new Sshd("-h", other);
                var ignorant = new Sshd("-f", "/dev/null")) {
            user.settings("ssh.port = " + impostor.port());
            user.sv("-s", "shell").run().assertRefused("host key");

            user.settings("ssh.port = " + ignorant.port());
            user.sv("-s", "shell").run().assertRefused("rejected the SSH key", "sshd_config.d");
        }
    }

    private Command ssh(String key, Object... words) {
        List<Object> all = List.of(words);
        int command = all.isEmpty() || all.getFirst().equals("-W") ? all.size() : all.size() - 1;
        return user.command("ssh")
                .args(options(key))
                .args(all.subList(0, command).toArray())
                .args("-T", target())
                .args(all.subList(command, all.size()).toArray());
    }

    private static Object[] options(String key) {
        return new Object[] {
            "-F/dev/null",
            "-oPort=" + sshd.port(),
            "-i" + key,
            "-oIdentitiesOnly=yes",
            "-oBatchMode=yes",
            "-oStrictHostKeyChecking=no",
            "-oUserKnownHostsFile=/dev/null",
            "-oLogLevel=ERROR"
        };
    }

    private static String target() {
        return user.account() + "@127.0.0.1";
    }
}
