package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Containers, with their mount namespaces, get at no protected path and no hidden secret. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainerProtectedPathsIT extends WithContainers {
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
                + "until docker run --rm --volume \"$PWD:/work\" $1 cat /work/.env; do sleep 1; done; "
                + "cat /run/containers.log >&2";

        try (Running session =
                withContainers(watch, ImageRegistry.BUSYBOX).in(project).start().awaitOut("ready")) {
            onHost("echo TOKEN=second >saved && mv saved .env");

            session.finish().assertSuccess().assertOut("ready\nTOKEN=\n").assertErrContains("saves a hidden file");
        }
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
}
