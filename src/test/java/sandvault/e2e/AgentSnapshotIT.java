package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent that a shell starts gets its snapshot. */
@EndToEnd
class AgentSnapshotIT extends InProject {
    @ParameterizedTest
    @ValueSource(strings = {"wreck 'rm old'", "sh -c \"cd src; wreck 'rm ../old'\"", "sv wreck -- 'rm old'"})
    void anAgentThatAShellStartsGetsItsSnapshot(String command) {
        agent("echo good >good").output();
        here(user.outside("sv shell -- " + command)).run().assertSuccess().assertErrContains("1 file changed");

        sv("undo", "--yes").output();

        here(user.command("cat", "good", "old")).run().assertPrints("good", "old");
    }

    @Test
    void inAFolderWhoseNameIsNotUtf8ItSaysThatItGetsNone() {
        String script =
                "mkdir \"$(printf 'r\\3774')\" && cd r?4 && printf junk >$SV_AGENT_CHANNEL/pipe && wreck 'echo ran'";

        user.inside(script)
                .in(user.folderIn(user.workspace()))
                .run()
                .assertOut("ran\n")
                .assertErrContains("has a name that is not UTF-8");
    }

    @Test
    void anAgentThatIsStartedByItsPathGetsItsSnapshot() {
        user.writeProgram(project.resolve("bin/claude"), "rm old");

        sv("shell", "--", project.resolve("bin/claude")).run().assertSuccess().assertOneMessage("1 file changed");
    }

    @ParameterizedTest
    @CsvSource({
        "@google/gemini-cli, gemini, npx @google/gemini-cli, true",
        "@google/gemini-cli, gemini, npx --yes @google/gemini-cli@1.0.0, true",
        "@google/gemini-cli, gemini, npx --yes gemini, true",
        "@google/gemini-cli, gemini, npm exec @google/gemini-cli, true",
        "opencode-ai, tool, npx --package=opencode-ai tool, true",
        "opencode-ai, tool, npx -p=opencode-ai tool, true",
        "other, tool, npx other gemini, false"
    })
    void anAgentThatNpxStartsGetsItsSnapshotAndAnotherPackageNone(
            String name, String program, String command, boolean isAgent) {
        Path modules = project.resolve("node_modules");
        user.write(
                modules.resolve(name + "/package.json"),
                "{\"name\": \"%s\", \"version\": \"1.0.0\", \"bin\": {\"%s\": \"cli\"}}".formatted(name, program));
        user.writeProgram(modules.resolve(".bin/" + program), "rm old");

        Result session =
                here(user.inside("npm_config_offline=true " + command)).run().assertSuccess();

        assertThat(project.resolve("old")).doesNotExist();
        assertThat(session.err().contains("1 file changed")).isEqualTo(isAgent);
    }

    @Test
    void eachProjectInWhichAShellStartsAnAgentIsUndoneOnItsOwn() {
        Path other = user.folderIn(user.workspace());
        user.write(other.resolve("old"), "old\n");
        try (Running session = user.inside(
                        "cd $1; wreck 'rm old'; wreck 'rm src/a'; cd $2; wreck 'rm old'; echo $SV_SESSION_ID ready; cat",
                        project,
                        other)
                .start()
                .awaitOut("ready")) {
            sv("undo", "--yes").run().assertRefused("sv kill " + session.out().substring(0, 8));
            assertThat(sv("ps").output().lines()).hasSize(2);
            session.finish().assertErrContains("2 files changed in " + project, "1 file changed in " + other);
        }

        sv("undo", "--yes").output();

        here(user.command("cat", "old", "src/a")).run().assertPrints("old", "old");
        assertThat(other.resolve("old")).doesNotExist();
        user.sv("undo", "--yes").in(other).output();
        assertThat(other.resolve("old")).exists();
    }

    @Test
    void aSessionGetsSnapshotsOfTenProjectsAtMostAndOfNoneOutsideTheVault() {
        Path above = user.folderIn(user.workspace());

        Result session = user.inside(
                        "cd /usr; wreck true; for i in $(seq 11); do mkdir $1/$i; cd $1/$i; wreck 'touch new'; done",
                        above)
                .run()
                .assertSuccess();

        assertThat(session.err())
                .containsOnlyOnce("at most 10 projects")
                .contains("changed in " + above + "/10.")
                .doesNotContain("/usr");
    }

    @Test
    void oddMessagesOnTheLaunchersSocketCostNoLaterAgentItsSnapshot() {
        String program = """
                import os, socket, subprocess, time
                channel = os.environ["SV_AGENT_CHANNEL"]
                with open(channel + "/pipe", "wb") as pipe:
                    pipe.write(b"\\n\\nstarted\\nstarted shell \\x1b[2J\\n\\xff" + b"a" * 100000 + b"\\nlisten\\nlisten\\n")
                def connect():
                    while os.path.exists(channel + "/not-yet"): time.sleep(0.01)
                    client = socket.socket(socket.AF_UNIX)
                    client.connect(channel + "/s")
                    return client
                here = os.environ["SHARED_WORKSPACE"].encode()
                for folder in [b"", b"/", b"/etc", here + b"/../..", here + b"/missing", here + b"/a" * 4000, here + b"/\\xff\\n", b"/\\0"]:
                    with connect() as client:
                        client.sendall(b"wreck\\0\\0" + folder)
                        client.shutdown(socket.SHUT_WR)
                        assert client.recv(22) in (b"", b"cannot take a snapshot")
                idle = connect()
                subprocess.run(["wreck", "rm old"], check=True)
                """;

        sv("shell", "--", "python3", "-c", program).run().assertSuccess().assertErrContains("1 file changed");
    }
}
