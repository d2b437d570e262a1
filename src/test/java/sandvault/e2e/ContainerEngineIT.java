package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a session's engine starts and ends, and what becomes of its containers, images and volumes. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainerEngineIT extends WithContainers {
    @Test
    void theEngineStartsAtTheFirstUseOfItsSocket() {
        withContainers("""
                engines() { pgrep -cf '^podman system service'; }
                engines; curl -fs --unix-socket "${DOCKER_HOST#unix://}" http://engine/_ping; echo; engines
                """).run().assertPrints(0, "OK", 1);
    }

    @Test
    void containersOutliveAKilledApiService() {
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
                    .assertOut("ran\n")
                    .assertErrContains("separate named volumes");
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
    void aDetachedSessionKeepsItsContainersUntilItIsKilled() {
        String script = "chmod 777 . && " + KEEP_RUNNING + " && exec sleep 3600";
        SessionLog session = SessionLog.detach(
                user,
                user.sv("shell", "--containers", "--detach", "--", "sh", "-c", script)
                        .in(folder));
        Await.untilAsserted(() -> assertThat(subordinateProcesses()).contains("sleep 86400"));
        assertThat(ownerOf("data")).isNotEqualTo(user.name());

        user.sv("kill", session.id()).output();

        Await.untilAsserted(() -> assertThat(ownerOf("data")).isEqualTo(user.name()));
        assertThat(subordinateProcesses()).isEmpty();
        user.awaitNoSession();
    }

    @Test
    void theNextEngineRemovesWhatAKilledBuildHasLeft() {
        user.write(
                folder.resolve("Dockerfile"),
                "FROM " + ImageRegistry.BUSYBOX + "\nRUN touch /half-built && echo under''way && sleep 86400\n");
        Command layers = Command.of("find", user.accountHome(), "-name", "half-built");
        try (Running session = withContainers("docker build .").start().awaitOut("underway")) {
            session.signal("KILL");
            user.awaitNoSession();
        }
        assertThat(layers.output()).isNotEmpty();

        withContainers("docker ps --all --external --quiet").run().assertPrints();

        assertThat(layers.output()).isEmpty();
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

    @Test
    void aResetOfTheSharedStorageIsRefused() {
        withContainers(
                        "docker system reset --force; echo $?; docker image exists $1 && echo kept",
                        ImageRegistry.BUSYBOX)
                .run()
                .assertOut("125\nkept\n")
                .assertErrContains("sv containers remove");
    }

    private List<String> mountsOfTheVault() {
        return Command.of("findmnt", "--list", "--output", "TARGET").run().lines().stream()
                .filter(target -> target.contains(user.name()))
                .toList();
    }

    /** Those of the containers' user postgres, which is 999 there. */
    private List<String> subordinateProcesses() {
        long uid = Long.parseLong(subordinateIds(user).getFirst()) + 998;
        return Command.of("ps", "-U", uid, "-o", "args=").run().lines();
    }
}
