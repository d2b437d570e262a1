package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What containers write becomes the user's, and carries no privilege. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainerFilesIT extends WithContainers {
    @Test
    void theWorkspaceStaysUsableAfterAContainerHasTakenItsTopFolder() {
        asRoot("chown 999:999 " + user.workspace() + " . && stat -c %u .").run().assertPrints(999);

        assertThat(ownerOf("..")).isEqualTo(user.name());
        user.inside("touch file").in(folder).run().assertPrints();
    }

    @Test
    void aStartNamesTheCauseWhileAContainerHasTheWorkspacesTopFolder() {
        try (Running session = asRoot("chown 999 " + user.workspace() + " && echo taken && exec sleep 86400")
                .start()
                .awaitOut("taken")) {
            user.inside("echo ran").run().assertRefused("has another owner", "container", "sv kill");
            session.signal("TERM").finish();
        }

        user.inside("echo ran").run().assertPrints("ran");
    }

    @Test
    void aStartNamesTheCauseWhileAContainerHasAProjectsTopFolder() {
        try (Running session = startInWritableProject("chown 999 .")) {
            inside("echo ran")
                    .run()
                    .assertStatus(1)
                    .assertOut("")
                    .assertErrContains("has a new owner", "wait for its session to end");
            session.signal("TERM").finish();
        }

        inside("echo ran").run().assertOut("ran\n");
    }

    @Test
    void afterACrashAProjectStartsThoughAContainerHadTakenItsTopFolder() {
        try (Running session = startInWritableProject("chown -R 999:999 .")) {
            session.signal("KILL");
            user.awaitNoSession();
        }

        inside("echo two >>file; cat file").run().assertOut("one\ntwo\n");
    }

    @ParameterizedTest
    @CsvSource({"TERM, 143", "INT, 130"})
    void aSignalWhileTheFilesAreBeingReturnedEndsTheLaunch(String signal, int status) {
        try (Running session = startInWritableProject("chown 999 file")) {
            session.signal("KILL");
            user.awaitNoSession();
        }
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Command.of("cp", "/usr/bin/chown", software).output();
        String slowChown = "cd %s; until [ -e go ]; do sleep 0.123; done; cd \"$OLDPWD\"; exec %<s/chown \"$@\""
                .formatted(software);

        try (Namespace machine = Namespace.replacingWithScript("chown", slowChown);
                Running launch = machine.enter(user.inside("echo ran")).start()) {
            Await.untilAsserted(
                    () -> assertThat(user.sandboxProcesses()).anyMatch(process -> process.contains("sleep 0.123")));
            launch.signal(signal);
            Scratch.write(software.resolve("go"), "rw-r--r--", "");

            launch.finish().assertStatus(status).assertOut("");
        }

        inside("echo two >>file; cat file").run().assertOut("one\ntwo\n");
    }

    @Test
    void unsharingEndsTheSessionAndReturnsItsFilesWithNoWarning() {
        try (Running session = startInWritableProject("chown 999 file")) {
            user.withSudo(user.sv("unshare", "--yes", project)).assertSuccess();
            assertThat(session.finish().err()).doesNotContain("warning");
        }

        assertThat(Command.of("stat", "-c", "%U", project.resolve("file")).output())
                .isEqualTo(user.name());
    }

    @ParameterizedTest
    @ValueSource(strings = {"unshare", "init"})
    void theFilesOfAProjectThatHasMovedAreNamedAndCanBeReturned(String command) {
        Path moved = project.resolveSibling(Scratch.name());
        try (Running session = startInWritableProject("chown 999:999 file")) {
            user.command("mv", project, moved).output();
            session.signal("TERM").finish().assertErrContains("is gone or has moved", "sv unshare " + project);
        }
        Command owner = Command.of("stat", "-c", "%U:%G", moved.resolve("file"));
        assertThat(owner.output()).doesNotContain(user.name());

        user.withSudo(user.sv(command, "--yes", command.equals("init") ? moved : project))
                .assertSuccess();

        assertThat(owner.output()).isEqualTo(user.name() + ":" + user.name());
    }

    @Test
    void afterARebootTheFilesOfAMovedProjectAreReturnedByInitAndUnshare() {
        Path moved = project.resolveSibling(Scratch.name());
        try (Running session = startInWritableProject("chown 999:999 file")) {
            session.signal("KILL");
            user.awaitNoSession();
        }
        user.command("mv", project, moved).output();
        Machine.CURRENT.forgetVolatileState(user.name());
        Command owner = Command.of("stat", "-c", "%U:%G", moved.resolve("file"));
        assertThat(owner.output()).doesNotContain(user.name());

        init(moved);
        user.withSudo(user.sv("unshare", "--yes", moved)).assertSuccess();

        assertThat(owner.output()).isEqualTo(user.name() + ":" + user.name());
    }

    @Test
    void aSymlinkOnTheWayToTheImagesExemptsNoFolder() {
        String divert = AS_ROOT + " && cd ~/.local/share && mv sandvault aside && ln -s \"$OLDPWD\" sandvault";
        try {
            withContainers(divert, "mkdir containers && chown 999 containers").output();

            assertThat(ownerOf("containers")).isEqualTo(user.name());
        } finally {
            user.inside("cd ~/.local/share && rm sandvault && mv aside sandvault")
                    .output();
        }
    }

    @Test
    void aSetGidFileThatTheUserMakesMeanwhileKeepsItsBit() {
        try (Running session = startContainer()) {
            user.outside("touch own && chmod 2755 own").in(folder).output();
            session.finish().assertSuccess();
        }

        assertThat(ownerOf("data")).isEqualTo(user.name());
        assertThat(Command.of("stat", "-c", "%a", folder.resolve("own")).output())
                .isEqualTo("2755");
    }

    @Test
    void inATaskWhatAContainerWroteCanBeUndone() {
        init(project);
        String write = "mkdir -m 700 data && echo new >data/file && echo changed >file && chown -R 999:999 data file";

        sv("shell", "--containers", "--task", "db", "--", "sh", "-c", AS_ROOT, "sh", write)
                .run()
                .assertSuccess();

        Path clone = Path.of(
                sv("shell", "--task", "db", "--no-snapshot", "--", "pwd").output());
        assertThat(git.in(clone, "cat data/file file")).isEqualTo("new\nchanged");
        user.sv("undo", "--yes").in(clone).output();
        assertThat(clone.resolve("data")).doesNotExist();
        assertThat(clone.resolve("file")).hasContent("one");
        sv("tasks", "remove", "db").output();
    }

    @Test
    void whatAContainerWritesCarriesNoPrivilege() {
        Path secret = Scratch.write(Scratch.folder().resolve("secret"), "rw-------", "secret\n");
        String make = """
                cp /bin/cat set-uid && chmod 4755 set-uid
                cp /bin/cat of-other && chown 999 of-other && chmod 4755 of-other
                cp /bin/cat capable && setcap cap_dac_override+ep capable
                echo made; exec sleep 86400
                """;

        try (Running session = asRoot(make).start().awaitOut("made")) {
            assertThat(Command.of("find", folder, "-perm", "-4000").output()).isEmpty();
            user.command(folder.resolve("capable"), secret)
                    .run()
                    .assertStatus(1)
                    .assertErrContains("Permission denied");
            session.signal("TERM").finish();
        }

        Command.of("setcap", "cap_dac_override+ep", folder.resolve("capable")).output();
        user.command(folder.resolve("capable"), secret).run().assertPrints("secret");
        Command.of("rm", folder.resolve("capable")).output();
    }

    @Test
    void aSetUidFileThatOverlayfsHasCopiedLosesItsBit() {
        user.outside("mkdir lower upper work && cp /bin/true lower/file && chmod 4755 lower/file && sleep 2")
                .in(folder)
                .output();

        withContainers(
                        "docker run --rm --volume \"$PWD/lower:/merged:O,upperdir=$PWD/upper,workdir=$PWD/work\" $1 touch /merged/file",
                        ImageRegistry.BUSYBOX)
                .output();

        assertThat(Command.of("stat", "-c", "%a", "lower/file", "upper/file")
                        .in(folder)
                        .run()
                        .lines())
                .containsExactly("4755", "755");
        Command.of("rm", "-r", folder).output();
    }

    @Test
    void withRootAsTheHostUserNoFileGetsABitOrACapability() {
        try (var machine = new PrivateMachine()) {
            ImageRegistry.pullBusybox(machine.sv());
            String make = """
                    cp /bin/cat file && chmod 6755 file && stat -c %a file
                    setcap cap_dac_override+ep file 2>/dev/null || echo 'no capability'
                    """;

            machine.sv("shell", "--containers", "/srv/sandvault/root/shared", "--", "sh", "-c", AS_ROOT, "sh", make)
                    .run()
                    .assertPrints(755, "no capability");
            machine.sv("verify", "--containers").run().assertSuccess();
            machine.sv("uninstall", "--yes").output();
        }
    }

    /** Has root of a container run the script in a project that has no .git, and leaves the session running. */
    private Running startInWritableProject(String script) {
        user.command("rm", "-rf", project.resolve(".git")).output();
        init(project);
        return asRoot(script + " && echo taken && exec sleep 86400")
                .in(project)
                .start()
                .awaitOut("taken");
    }
}
