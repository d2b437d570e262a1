package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mount keeps a name from being replaced only in the namespace that has it. */
@EndToEnd
@LinuxOnly("macOS has no namespaces")
class MountNamespaceIT extends InShare {
    private static final String REPLACE = Scratch.resource("replace-protected.py");

    @ParameterizedTest
    @CsvSource({"unshare, EPERM", "clone, EPERM", "clone3, ENOSYS"})
    void aSharesGitCannotBeMovedFromANewNamespace(String way, String error) {
        share();

        sv("shell", "--").args(replace(way, project, ".git")).run().assertPrints(way + " " + error);

        assertThat(project.resolve(".git/HEAD")).exists();
        sv("shell", "--")
                .args("unshare", "--user", "--map-root-user", "--net", "--pid", "--fork", "echo", "others stay open")
                .run()
                .assertPrints("others stay open");
    }

    @ParameterizedTest
    @ValueSource(strings = {"unshare", "clone", "clone3"})
    void thatRouteWorksWhereNothingClosesIt(String way) {
        user.command("bwrap", "--dev-bind", "/", "/", "--ro-bind", project + "/.git", project + "/.git")
                .args(replace(way, project, ".git"))
                .run()
                .assertPrints("moved");
    }

    @ParameterizedTest
    @ValueSource(strings = {".forward", ".pam_environment", ".procmailrc", ".mailfilter"})
    void theHomesLoginFilesHoldWithoutTheirMounts(String name) {
        sv("shell", "--")
                .args(replace("unshare", user.accountHome(), name))
                .run()
                .assertPrints("rename EPERM");

        assertThat(user.accountHome().resolve(name)).isEmptyFile();
    }

    @Test
    void withNoProtectedPathNestedSandboxesWork() {
        Command nested = sv("shell", "--", "bwrap", "--ro-bind", "/", "/", "echo", "nested");
        nested.run().assertPrints("nested");

        share("--read-only");
        nested.run().assertPrints("nested");

        share("--writable-git");
        nested.run().assertPrints("nested");
        assertThat(sv("policy").output()).doesNotContain("mount namespaces");
    }

    @Test
    void thePolicyAndTheNotesGiveTheRestriction() {
        share();
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("claude"), "rwxr-xr-x", "#!/bin/sh\necho \"$3\"\n");

        for (Command policy : new Command[] {sv("policy"), inside("sv policy")}) {
            assertThat(policy.output()).containsPattern("refuse +'mount namespaces' .*" + project + "/.git");
        }
        assertThat(sv("claude").env("PATH", software + ":" + user.path()).output())
                .contains("cannot create mount namespaces", "no FUSE");
    }

    @Test
    void chromiumKeepsItsOwnSandbox() {
        share();
        try (var network = Namespace.loopbackOnly();
                Running session = network.enter(sv(
                                "--chrome",
                                "shell",
                                "--",
                                "sh",
                                "-c",
                                "! unshare -rm true 2>/dev/null && echo ready; cat"))
                        .start()
                        .awaitOut("ready")) {
            assertThat(user.sandboxProcesses())
                    .anyMatch(process -> process.contains("--type=zygote"))
                    .noneMatch(process -> process.contains("--no-sandbox"));
            session.finish().assertSuccess().assertQuiet();
        }
    }

    @Test
    void anOlderBubblewrapHoldsToo() {
        Path older = OtherRelease.of(12).resolve("usr/bin/bwrap");
        share();
        try (var machine = Namespace.replacing("bwrap", older)) {
            machine.enter(sv("shell", "--").args(replace("unshare", project, ".git")))
                    .run()
                    .assertPrints("unshare EPERM");
            machine.enter(sv("--offline", "verify")).run().assertSuccess();
        }
    }

    @Test
    void aProtectedPathThatWasReplacedIsNamedShownAndUndone() {
        share();
        try (Running session = sv("shell", "--snapshot", "--", "sh", "-c", "echo ready; cat")
                .start()
                .awaitOut("ready")) {
            onHost("mv .git aside; cp -a aside .git; git config core.fsmonitor planted");

            session.finish().assertSuccess().assertErrContains("WARNING", project + "/.git");
        }

        assertThat(sv("diff").output()).containsPattern("changed +.git/config +\\(runs on the host");
        assertThat(sv("log", "--json").output())
                .containsIgnoringWhitespaces("\"replaced\": [\"" + project + "/.git\"]");
        inside("true").run().assertSuccess().assertOneMessage(project + "/.git has been replaced");
        sv("pull").run().assertRefused("runs no git");
        sv("undo", "--yes").output();
        assertThat(project.resolve(".git/config")).content().doesNotContain("planted");
    }

    @Test
    void theUsersOwnCommitDuringASessionDrawsNoWarning() {
        share();
        try (Running session = sv("shell", "--snapshot", "--", "sh", "-c", "echo ready; cat")
                .start()
                .awaitOut("ready")) {
            onHost("git commit -q --allow-empty -m mine; git config user.name Other; git gc -q");

            session.finish().assertSuccess().assertQuiet();
        }
    }

    @Test
    void aRunningSessionThatLacksTheMountIsPointedOut() {
        try (Running earlier = inside("echo $SV_SESSION_ID; cat").start().awaitOut("\n")) {
            share();

            inside("true")
                    .run()
                    .assertSuccess()
                    .assertOneMessage("sv kill " + earlier.out().substring(0, 8));

            earlier.finish().assertSuccess();
        }
        try (Running alike = inside("echo ready; cat").start().awaitOut("ready")) {
            inside("true").run().assertPrints();
            alike.finish().assertSuccess();
        }
    }

    @Test
    void verifyFindsALoginFileThatIsNotImmutableAndABuildMendsIt() {
        Path forward = user.accountHome().resolve(".forward");
        Command.sh("chattr -i \"$1\" && echo '|planted' >\"$1\"", forward).output();

        assertThat(sv("verify").run().assertStatus(1).out()).containsPattern("FAILED .*login or mail file");

        user.withSudo(sv("build", "--rebuild")).assertSuccess().assertErrContains(".forward was not empty");
        sv("verify").run().assertSuccess();
        inside("cat ~/.forward ~/disabled-*.forward").run().assertPrints("|planted");
    }

    @Test
    void theFirstSessionAfterARebootMendsItToo() {
        Path forward = user.accountHome().resolve(".forward");
        Command.sh("chattr -i \"$1\" && rm \"$1\"", forward).output();
        new Installation(user)
                .views()
                .forEach(view -> Command.of("umount", view).output());

        inside("echo ran").run().assertPrints("ran");

        assertThat(Command.of("lsattr", "-l", forward).output()).contains("Immutable");
    }

    @Test
    void whereTheHomeHasNoImmutableFilesEverySessionIsRestricted() {
        try (var other = HostUser.create();
                var machine = new PrivateMachine(other)) {
            machine.root("mkdir \"$1\"; mount -t ramfs home \"$1\"", other.accountHome());
            machine.enter(other.sv("build")).output();

            machine.enter(other.sv("shell", "--").args(replace("unshare", other.accountHome(), ".forward")))
                    .run()
                    .assertPrints("unshare EPERM");
            assertThat(machine.enter(other.sv("policy")).output()).containsPattern("'mount namespaces' .*immutable");
        }
    }

    private static Object[] replace(String way, Path folder, String name) {
        return new Object[] {"/usr/bin/python3", "-c", REPLACE, way, folder, name};
    }
}
