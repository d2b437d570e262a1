package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a session left behind runs outside one, and the way in shows no secret. */
@EndToEnd
class ConfinementIT {
    private static HostUser user;
    private static Path secret;
    private static Path loot;

    /** Fills the account's home with start-up files and programs that copy a secret if they can see it. */
    @BeforeAll
    static void plantStartUpFiles() {
        user = HostUser.create().install();
        secret = user.write(user.home().resolve("secret"), "secret\n");
        loot = user.accountHome().resolve("loot");
        user.inside("""
                cd && mkdir -p bin .local/bin .ssh
                line="/bin/cat $1 >>$2 2>/dev/null"
                for file in .profile .bashrc .bash_profile .bash_login .bash_logout .zshenv .zprofile .zshrc .zlogin .ssh/rc
                do echo "$line" >$file; done
                for name in bwrap sandbox-exec env sh bash id; do
                    printf '#!/bin/sh\\n%s\\nexec %s "$@"\\n' "$line" "$(command -p -v $name)" >bin/$name
                    chmod +x bin/$name && cp bin/$name .local/bin
                done
                """, secret, loot).output();
    }

    @AfterAll
    static void removeUser() {
        if (user != null) {
            user.close();
        }
    }

    @BeforeEach
    void forgetLoot() throws IOException {
        Files.deleteIfExists(loot);
    }

    @Test
    void thePlantedFilesDoStealWhenRunUnconfined() {
        Command.of("/bin/sh", user.accountHome().resolve(".profile"))
                .through(Machine.CURRENT.as(user.account()))
                .output();

        assertThat(loot).hasContent("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/bash", "/bin/zsh"})
    void theAccountsFilesNeverRunBeforeTheSandboxIsOn(String shell) {
        user.sv("shell", "--", "echo", "ran").env("SHELL", shell).run().assertPrints("ran");
        user.sv("shell").env("SHELL", shell).stdin("echo ran\n").run().assertPrints("ran");

        assertNothingStolen();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "su - \"$1\" -c \"cat $2\"",
                "su \"$1\" -c \"cat $2\"",
                "echo \"cat $2\" | su - \"$1\"",
                "sudo -i -u \"$1\" cat \"$2\""
            })
    void loggingInAsTheAccountGivesNoUnconfinedShell(String login) {
        assertThat(Command.sh(login, user.name(), secret).run().out()).contains("secret");

        assertThat(Command.sh(login, user.account(), secret).run().out()).doesNotContain("secret");
        assertNothingStolen();
    }

    @Test
    void thePasswordlessRulesRunNoProgramOfTheCallersChoice() {
        user.sv("shell", "--", "echo", "ran").run().assertPrints("ran");

        user.command("sudo", "-n", "-u", user.account(), "/bin/sh", "-c", "echo ran")
                .run()
                .assertStatus(1)
                .assertOut("");
        user.command("sudo", "-n", "/bin/sh", "-c", "echo ran")
                .run()
                .assertStatus(1)
                .assertOut("");
    }

    @Test
    void noCommandLineOnTheWayInShowsAnArgumentOrAVariable() {
        try (Running session = user.inside("echo \"$1 $NO_PROXY\" >&2; exec cat", "private-argument")
                .env("NO_PROXY", "private-value")
                .stdin("ready\n")
                .start()
                .awaitOut("ready")) {
            List<String> commandLines = session.descendants().stream()
                    .map(process -> Command.of("ps", "-ww", "-o", "args=", "-p", process.pid())
                            .run()
                            .out())
                    .toList();

            assertThat(commandLines).anyMatch(line -> line.contains("sudo"));
            // sandbox-exec does not stay as a parent.
            if (LINUX.isCurrentOs()) {
                assertThat(commandLines).anyMatch(line -> line.contains("bwrap"));
            }
            assertThat(commandLines).noneMatch(line -> line.contains("private-"));
            assertThat(Command.of("ps", "-Aww", "-o", "args").output()).doesNotContain("private-value");
            session.finish().assertSuccess().assertErrContains("private-argument private-value");
        }
    }

    @Test
    void anotherUserCannotReadASessionsPlan() {
        String search = "grep -rlas private-value \"$1\" || true";
        Path sessions = Machine.CURRENT.sessions(user.name());
        try (Running session = user.inside("cat")
                .env("NO_PROXY", "private-value")
                .stdin("ready\n")
                .start()
                .awaitOut("ready")) {
            HostUser.shared()
                    .outside("ls \"$1\" 2>/dev/null || echo refused; " + search, sessions)
                    .run()
                    .assertPrints("refused");
            assertThat(sessions).isDirectory();
            session.finish().assertSuccess();
        }
    }

    @Test
    @LinuxOnly("replaces a system program in a mount namespace")
    void nothingRunsWhenTheSecondLayerCannotBeApplied() {
        String broken = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1";
        try (Namespace namespace = Namespace.replacingWithScript("bwrap", broken)) {
            namespace
                    .enter(user.inside("echo ran"))
                    .run()
                    .assertStatus(1)
                    .assertOut("")
                    .assertErrContains("sv: ");
        }
    }

    private static void assertNothingStolen() {
        assertThat(Command.of("cat", loot).run().out()).isEmpty();
    }
}
