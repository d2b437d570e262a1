package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a session with containers may do to the user's files and machine, and what is left when it ends. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainersIT extends WithProjects {
    /** Runs a script as root of a privileged container, among all of the session's files. */
    private static final String AS_ROOT = "docker run --rm --privileged --volume /:/host " + ImageRegistry.BUSYBOX
            + " chroot /host /bin/sh -c 'PATH=/usr/bin:/usr/sbin; cd \"$0\" && eval \"$1\"' \"$PWD\" \"$1\"";

    private static final String KEEP_RUNNING =
            "docker run --detach --name kept --publish 18080:80 --user postgres" + " --volume \"$PWD:/work\" "
                    + ImageRegistry.BUSYBOX + " sh -c 'mkdir -m 700 /work/data; exec sleep 86400' >/dev/null";

    private final Path folder = user.folderIn(user.workspace());

    @BeforeAll
    static void setUpContainers() {
        ImageRegistry.pullBusybox(git.user().grantSudo().sv());
        git.user().withdrawSudo();
    }

    @Test
    void theFirstUseNeedsRootOnceAndUninstallTakesAllOfItAway() {
        try (var other = HostUser.create().install()) {
            assertThat(subordinateIds(other)).isEmpty();
            other.sv("shell", "--containers", "--", "echo", "ran")
                    .run()
                    .assertStatus(1)
                    .assertOut("")
                    .assertErrContains("containers", "root");

            ImageRegistry.pullBusybox(other.grantSudo().sv());
            other.withdrawSudo()
                    .sv("shell", "--containers", "--", "docker", "run", ImageRegistry.BUSYBOX, "echo", "ran")
                    .run()
                    .assertPrints("ran");
            assertThat(subordinateIds(other)).hasSize(2).doesNotContainAnyElementsOf(subordinateIds(user));

            other.withSudo(other.sv("uninstall", "--yes")).assertSuccess();
            assertThat(subordinateIds(other)).isEmpty();
            assertThat(other.accountHome()).doesNotExist();
            assertThat(Path.of("/dev", other.account() + ".tun")).doesNotExist();
        }
    }

    @Test
    void withoutTheOptionDockerSaysHowToGetItAndTheSessionHasNoSubordinateIds() {
        user.inside("docker ps").run().assertErrContains("--containers");
        user.inside("echo ${DOCKER_HOST-none}; ls /dev/net /run/docker.sock 2>/dev/null; wc -l </proc/self/uid_map")
                .run()
                .assertPrints("none", 1);
    }

    @Test
    void theSettingTurnsThemOnAndTheOptionOff() {
        settings("containers = true");

        user.inside("docker run --rm $1 echo ran", ImageRegistry.BUSYBOX).run().assertPrints("ran");
        user.sv("shell", "--no-containers", "--", "docker", "ps").run().assertErrContains("--containers");
    }

    @Test
    void initAndDoctorSayThatTheSettingMakesAProjectReadOnly() {
        settings("containers = true");
        init(project);

        sv("init", "--yes").run().assertErrContains("read-only for them", "--task NAME");
        assertThat(sv("doctor").run().out()).contains("read-only for them");
    }

    @Test
    void theEngineStartsAtTheFirstUseOfItsSocket() {
        withContainers("""
                engines() { pgrep -cf '^podman system service'; }
                engines; curl -fs --unix-socket "${DOCKER_HOST#unix://}" http://engine/_ping; echo; engines
                """).run().assertPrints(0, "OK", 1);
    }

    @Test
    void containersOutliveAKilledEngine() {
        withContainers(KEEP_RUNNING + """

                pkill -KILL -x podman
                curl -fs --unix-socket /run/docker.sock --retry 9 --retry-all-errors http://engine/_ping; echo
                docker exec kept id -un
                """).run().assertPrints("OK", "postgres");
    }

    @Test
    void aKilledEngineScriptTakesItsContainersAlong() {
        withContainers(KEEP_RUNNING + """

                kill -KILL $(cat /run/containers/engine.pid)
                while [ -e /run/containers/engine.pid ] || pgrep -xf 'sleep 86400' >/dev/null; do sleep 0.1; done
                docker ps --all --quiet; pgrep -cf '^podman system service'
                """).run().assertPrints(1);
    }

    @Test
    void aDetachedContainerIsRemovedWhenItEnds() {
        withContainers("""
                docker run --detach --rm --name brief $1 true >/dev/null && echo started
                while docker container exists brief; do sleep 0.1; done
                """, ImageRegistry.BUSYBOX).run().assertPrints("started");
    }

    @Test
    void twoSessionsShareTheImagesButNotTheContainers() {
        try (Running first = startContainer()) {
            withContainers("docker ps --all --quiet; docker run --rm --name kept $1 echo ran", ImageRegistry.BUSYBOX)
                    .run()
                    .assertSuccess()
                    .assertOut("ran\n");
            assertThat(ownerOf("data")).as("while its container runs").isNotEqualTo(user.name());

            first.finish().assertSuccess();
        }
        assertThat(ownerOf("data")).isEqualTo(user.name());
    }

    @Test
    void aNamedVolumeLastsAndBelongsToItsProject() {
        String count = "docker run --rm --volume notes:/notes $1 sh -c 'echo >>/notes/file; wc -l </notes/file'";
        Path repository = git.repository(user.folderIn(user.workspace()));

        withContainers(count, ImageRegistry.BUSYBOX).in(repository).run().assertPrints(1);
        withContainers(count, ImageRegistry.BUSYBOX).in(repository).run().assertPrints(2);
        withContainers(count, ImageRegistry.BUSYBOX)
                .in(git.repository(folder))
                .run()
                .assertPrints(1);
    }

    @Test
    void aKillOfSvLeavesNoProcessOrMountAndTheNextLaunchReturnsTheFiles() {
        List<String> mounts = mountsOfTheVault();
        try (Running session = startContainer()) {
            assertThat(subordinateProcesses()).contains("sleep 86400");
            assertThat(user.sandboxProcesses()).anyMatch(process -> process.contains("conmon"));

            session.signal("KILL");

            user.awaitNoSession();
            Await.untilAsserted(() -> assertThat(subordinateProcesses()).isEmpty());
        }
        assertThat(mountsOfTheVault()).isEqualTo(mounts);
        assertThat(ownerOf("data")).isNotEqualTo(user.name());

        user.inside("true").run().assertSuccess();

        assertThat(ownerOf("data")).isEqualTo(user.name());
        withContainers("docker ps --all --quiet; docker run --rm --name kept $1 echo ran", ImageRegistry.BUSYBOX)
                .run()
                .assertPrints("ran");
    }

    @Test
    void theWorkspaceStaysUsableAfterAContainerHasTakenItsTopFolder() {
        asRoot("chown 999:999 " + user.workspace() + " . && stat -c %u .").run().assertPrints(999);

        assertThat(ownerOf("..")).isEqualTo(user.name());
        user.inside("touch file").in(folder).run().assertPrints();
    }

    @Test
    void afterACrashAProjectStartsThoughAContainerHadTakenItsTopFolder() {
        user.command("rm", "-rf", project.resolve(".git")).output();
        init(project);
        try (Running session = asRoot("chown -R 999:999 . && echo taken && exec sleep 86400")
                .in(project)
                .start()
                .awaitOut("taken")) {
            session.signal("KILL");
            user.awaitNoSession();
        }

        inside("echo two >>file; cat file").run().assertOut("one\ntwo\n");
    }

    @Test
    void unsharingEndsTheSessionAndReturnsItsFilesWithNoWarning() {
        user.command("rm", "-rf", project.resolve(".git")).output();
        init(project);

        try (Running session = asRoot("chown 999 file && echo taken && exec sleep 86400")
                .in(project)
                .start()
                .awaitOut("taken")) {
            user.withSudo(user.sv("unshare", "--yes", project)).assertSuccess();
            assertThat(session.finish().err()).doesNotContain("warning");
        }

        assertThat(Command.of("stat", "-c", "%U", project.resolve("file")).output())
                .isEqualTo(user.name());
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
    void aRemovedTaskLeavesNoVolumeAndNoLayer() {
        init(project);
        String count =
                "docker run --volume notes:/notes $0 sh -c 'touch /own-layer; echo >>/notes/file; wc -l </notes/file'";
        Command layers = Command.of("find", user.accountHome(), "-name", "own-layer");
        sv("shell", "--containers", "--task", "db", "--", "sh", "-c", count, ImageRegistry.BUSYBOX)
                .run()
                .assertOut("1\n");
        assertThat(layers.output()).isNotEmpty();

        sv("tasks", "remove", "db").output();

        sv("shell", "--containers", "--task", "db", "--", "docker", "volume", "ls", "--quiet")
                .run()
                .assertSuccess()
                .assertOut("");
        assertThat(layers.output()).isEmpty();
        sv("tasks", "remove", "db").output();
    }

    @Test
    void removingTheImagesFollowsNoSymlinkOutOfTheAccountsHome() {
        Path kept = user.write(folder.resolve("kept"), "");
        user.inside("cd ~/.local/share/sandvault && mv containers aside && ln -s \"$1\" containers", folder)
                .output();
        try {
            user.sv("containers", "remove", "--yes").run().assertStatus(1).assertErrContains("symlink");
            assertThat(kept).exists();
        } finally {
            user.inside("cd ~/.local/share/sandvault && rm containers && mv aside containers")
                    .output();
        }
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
    void aProjectIsReadOnlyAndItsSecretsStayHidden() {
        user.write(project.resolve(".env"), "TOKEN=made-up-value\n");
        init(project);

        asRoot("""
                cat file .env
                touch new 2>/dev/null || echo 'no new file'
                mount -o remount,bind,rw . 2>/dev/null || echo 'no remount'
                umount -l .env 2>/dev/null || echo 'no unmount'
                mount --bind . /tmp 2>/dev/null || echo 'no view without the cover'
                """)
                .in(project)
                .run()
                .assertOut("one\nTOKEN=\nno new file\nno remount\nno unmount\nno view without the cover\n")
                .assertOneMessage(project + " is read-only", ".git", "`sv shell --containers --task NAME`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"unshare", "clone", "clone3"})
    void aSharesGitCannotBeMovedFromANewNamespace(String way) {
        share();

        sv(
                        "shell",
                        "--containers",
                        "--",
                        "/usr/bin/python3",
                        "-c",
                        Scratch.resource("replace-protected.py"),
                        way,
                        project,
                        ".git")
                .run()
                .assertOut("rename EROFS\n");
    }

    @Test
    void aSecretThatIsSavedAgainEndsTheContainersThatCouldNowReadIt() {
        user.write(project.resolve(".env"), "TOKEN=first\n");
        init(project);
        String watch = "docker run --rm --volume \"$PWD:/work\" $1 sh -c 'echo ready; exec sleep 86400'; "
                + "until docker run --rm --volume \"$PWD:/work\" $1 cat /work/.env; do sleep 1; done";

        try (Running session =
                withContainers(watch, ImageRegistry.BUSYBOX).in(project).start().awaitOut("ready")) {
            onHost("echo TOKEN=second >saved && mv saved .env");

            session.finish().assertSuccess().assertOut("ready\nTOKEN=\n");
        }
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
    void besideASessionThatWritesAProjectOneWithContainersNeedsConsent() {
        init(project);

        try (Running other = inside("echo ready; cat").start().awaitOut("ready")) {
            withContainers("echo ran").run().assertStatus(1).assertOut("").assertErrContains("--yes");
            user.sv("shell", "--containers", "--yes", "--", "echo", "ran").run().assertOut("ran\n");
            other.finish().assertSuccess();
        }
    }

    @Test
    void thePolicyShowsWhatTheOptionAdds() {
        init(project);

        assertThat(sv("policy").output()).doesNotContain("container").contains("mount namespaces");
        assertThat(sv("policy", "--containers").output())
                .containsPattern("run +containers .*subordinate ids.*--containers")
                .containsPattern("read +" + project + " +a container could");
        assertThat(sv("why", "--containers", "file").output()).contains("--task NAME");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void verifyPassesFromInsideAPrivilegedContainer(boolean inProject) {
        if (inProject) {
            user.write(project.resolve(".env"), "TOKEN=made-up-value\n");
            init(project);
        }

        assertThat(sv("verify", "--containers").output())
                .containsPattern("ok .*be root of a privileged container")
                .containsPattern("ok .*make a read-only mount writable");
    }

    @Test
    void theAgentsNotesExplainThem() {
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("claude"), "rwxr-xr-x", "#!/bin/sh\necho \"$3\"\n");
        String path = software + ":" + user.path();

        assertThat(user.sv("claude", "--containers")
                        .env("PATH", path)
                        .in(folder)
                        .output())
                .contains("Testcontainers", "system package");
        assertThat(user.sv("claude").env("PATH", path).in(folder).output())
                .contains("--containers")
                .doesNotContain("Testcontainers");
    }

    @Test
    void theSpaceIsShownAndCanBeFreed() {
        assertThat(user.sv("doctor").run().out()).containsPattern("images take [2-9] MB.*`sv containers remove`");
        try (Running session = startContainer()) {
            user.sv("containers", "remove", "--yes").run().assertRefused("sv kill");
            session.finish().assertSuccess();
        }

        user.sv("containers", "remove").run().assertRefused("--yes");

        try {
            user.sv("containers", "remove", "--yes").output();
            assertThat(user.sv("containers", "--json").output()).containsIgnoringWhitespaces("\"image_bytes\": 0");
            withContainers("docker images --quiet").run().assertPrints();
        } finally {
            ImageRegistry.pullBusybox(user.sv());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--ssh", "-x"})
    void theyNeedTheUsualSandbox(String option) {
        user.sv("shell", "--containers", option, "--", "true").run().assertRefused("containers");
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

    private Command withContainers(String script, Object... arguments) {
        return user.sv("shell", "--containers", "--", "sh", "-c", script, "sh")
                .args(arguments)
                .in(folder);
    }

    private Command asRoot(String script) {
        return withContainers(AS_ROOT, script);
    }

    private Running startContainer() {
        return withContainers(
                        "chmod 777 . && " + KEEP_RUNNING + " && until [ -d data ]; do sleep 0.1; done; echo ready; cat")
                .start()
                .awaitOut("ready");
    }

    private String ownerOf(String name) {
        return Command.of("stat", "-c", "%U", folder.resolve(name)).output();
    }

    private List<String> mountsOfTheVault() {
        return Command.of("findmnt", "--list", "--output", "TARGET").run().lines().stream()
                .filter(target -> target.contains(user.name()))
                .toList();
    }

    /** The first subordinate uid and gid. */
    private static List<String> subordinateIds(HostUser owner) {
        return Command.of("awk", "-F:", "$1 == \"" + owner.account() + "\" { print $2 }", "/etc/subuid", "/etc/subgid")
                .run()
                .lines();
    }

    /** Those of the containers' user postgres, which is 999 there. */
    private List<String> subordinateProcesses() {
        long uid = Long.parseLong(subordinateIds(user).getFirst()) + 998;
        return Command.of("ps", "-U", uid, "-o", "args=").run().lines();
    }
}
