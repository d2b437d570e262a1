package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How containers are turned on and off, and what sv says of them. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainersIT extends WithContainers {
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

    @ParameterizedTest
    @CsvSource({
        "newuidmap, exit 3, newuidmap ended with status 3",
        "newgidmap, echo no such range; exit 1, no such range",
        "newuidmap, exec sleep 86400, sending signal KILL"
    })
    void nothingRunsIfTheIdsCannotBeMapped(String program, String fault, String cause) {
        try (Namespace machine = Namespace.replacingWithScript(program, fault)) {
            machine.enter(withContainers("echo ran")).run().assertRefused(cause, "--no-containers");
        }

        user.awaitNoSession();
        withContainers("echo ran").run().assertPrints("ran");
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
    void thePolicyShowsWhatTheOptionAdds() {
        init(project);

        assertThat(sv("policy").output()).doesNotContain("container").contains("mount namespaces");
        assertThat(sv("policy", "--containers").output())
                .containsPattern("run +containers .*subordinate ids.*--containers")
                .containsPattern("read +" + project + " +a container could");
        assertThat(sv("why", "--containers", "file").output()).contains("--task NAME");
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

    @ParameterizedTest
    @ValueSource(strings = {"--ssh", "-x"})
    void theyNeedTheUsualSandbox(String option) {
        user.sv("shell", "--containers", option, "--", "true").run().assertRefused("containers");
    }
}
