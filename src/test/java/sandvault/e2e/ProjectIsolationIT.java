package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.linux.UnixSockets;

/** The ways between sessions, and to the host, that mounts do not close. */
@EndToEnd
@LinuxOnly("it is about mounts and Landlock")
class ProjectIsolationIT extends WithProjects {
    /** Hands the working folder to the session that waits at the socket, and stays until that is done. */
    private static final String SEND = """
            import os, socket, sys
            peer = socket.socket(socket.AF_UNIX); peer.connect(sys.argv[1])
            socket.send_fds(peer, [b'x'], [os.open('.', os.O_RDONLY)]); peer.recv(1)
            """;

    private static final String RENAME = """
            import os, socket, sys
            server = socket.socket(socket.AF_UNIX); server.bind(sys.argv[1]); server.listen(); print('ready', flush=True)
            peer = server.accept()[0]; folder = socket.recv_fds(peer, 1, 1)[1][0]
            for name in '.git', '.env':
                try: os.rename(name, name + '-moved', src_dir_fd=folder, dst_dir_fd=folder); print('moved')
                except PermissionError: print('denied')
            """;

    @BeforeEach
    void makeProject() {
        onHost("echo A=hush >.env");
        init(project, "--open");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noOtherSessionCanRenameWhatAProjectProtects(boolean helperIsInAProject) {
        Path place = helperIsInAProject ? git.repository() : user.workspace();
        if (helperIsInAProject) {
            init(place);
        }

        handOver(place).assertPrints("ready", "denied", "denied");
    }

    @Test
    void withoutLandlockThatWorksAndTheUserIsWarned() {
        try (var _ = new WithoutLandlock(user)) {
            assertThat(sv("doctor").output()).contains("Landlock of Linux 5.19", "abstract sockets stay open");
            assertThat(sv("policy").output()).doesNotContain("abstract sockets", "folders of other sessions");
            handOver(user.workspace()).assertPrints("ready", "moved", "moved");
        }
    }

    @Test
    void abstractSocketsAreClosedUnlessTheSettingsOpenThem() throws IOException {
        String name = Scratch.name();
        String connect = "import socket; print(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect_ex('\\0%s'))"
                .formatted(name);
        try (var _ = UnixSockets.bindAbstract(name)) {
            sv("shell", "--", "/usr/bin/python3", "-c", connect).run().assertPrints(1);
            user.sv("shell", "--", "/usr/bin/python3", "-c", connect).run().assertPrints(0);
            settings("projects.'%s'.network.abstract_sockets = true".formatted(project));
            sv("shell", "--", "/usr/bin/python3", "-c", connect).run().assertPrints(0);
        }
    }

    @Test
    void filesCanBeMovedAndLinkedBetweenFolders() {
        String script =
                "import os; os.mkdir('a'); os.rename('file', 'a/moved'); os.link('a/moved', 'linked'); print(open('linked').read(), end='')";

        sv("shell", "--", "/usr/bin/python3", "-c", script)
                .run()
                .assertSuccess()
                .assertOut("one\n");
    }

    @Test
    void streamsCanBeOpenedAgainOnATerminalAndElsewhere() {
        String script = "cat /dev/stdin >/dev/stdout && echo done >/dev/stderr";

        user.outside("sv shell -- sh -c \"$1\" </dev/null 2>&1", script)
                .in(project)
                .run()
                .assertPrints("done");
        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell " + project
                            + " -- sh -c 'echo out >/dev/stdout; echo err >/dev/stderr; echo tty >/dev/tty'")
                    .awaitLine("out")
                    .awaitLine("err")
                    .awaitLine("tty");
        }
    }

    @Test
    void aProjectIsThereAfterARebootWithNoPassword() {
        Machine.CURRENT.forgetVolatileState(user.name());

        inside("cat file .env").run().assertPrints("one", "A=");
    }

    private Result handOver(Path helpersFolder) {
        Path socket = user.accountHome().resolve(Scratch.name());
        try (Running helper = user.sv("shell", helpersFolder, "--", "/usr/bin/python3", "-c", RENAME, socket)
                .start()
                .awaitOut("ready")) {
            Result sender = sv("shell", "--", "/usr/bin/python3", "-c", SEND, socket)
                    .run()
                    .assertSuccess();
            Result result = helper.finish();
            assertThat(sender.err().contains("Together the two could"))
                    .as("%s", sender)
                    .isEqualTo(result.out().contains("moved"));
            return result;
        }
    }
}
