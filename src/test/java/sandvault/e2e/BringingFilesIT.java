package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sv cp} and {@code sv agents import}. */
@EndToEnd
class BringingFilesIT {
    @AutoClose
    private static HostUser user;

    private final Path home = user.folderIn(user.home());
    private final Path copies = user.workspace().resolve("tmp");

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @Test
    void filesArriveWholeWhereASessionReadsThem() {
        user.outside("head -c 3000000 /dev/urandom >'a shot ü.png' && chmod 600 *.png && echo log >./-log")
                .in(home)
                .output();

        sv("cp", "a shot ü.png", "--", "-log").run().assertPrints(copies + "/a shot ü.png", copies + "/-log");

        assertThat(user.inside("cksum <\"$1\"", copies + "/a shot ü.png").output())
                .isEqualTo(user.outside("cksum <\"$1\"", home + "/a shot ü.png").output());
    }

    @Test
    void aNameThatIsTakenGetsANumber() {
        user.write(home.resolve("note.txt"), "one\n");
        sv("cp", "note.txt").run().assertPrints(copies + "/note.txt");
        sv("cp", "note.txt").run().assertPrints(copies + "/note.txt");
        user.write(home.resolve("note.txt"), "two\n");

        assertThat(sv("cp", "--json", "note.txt").output()).contains("\"" + copies + "/note-2.txt\"");

        user.inside("cat note.txt note-2.txt").in(copies).run().assertPrints("one", "two");
    }

    @Test
    void theSandboxsLinksNeitherReadNorWriteAHostFile() {
        Path secret = user.write(home.resolve("secret"), "host-secret\n");
        user.write(home.resolve("planted"), "new\n");
        user.inside("mkdir -p \"$2\" && ln -s \"$1\" \"$2/planted\"", secret, copies)
                .output();

        sv("cp", "planted", copies.resolve("planted")).run().assertPrints(copies + "/planted-2", copies + "/planted");

        user.command("cat", secret).run().assertPrints("host-secret");
        user.inside("grep -rl host-secret \"$1\" || echo none", copies).run().assertPrints("none");
    }

    @ParameterizedTest
    @CsvSource({"missing, does not exist", "., is a folder", "pipe, not a regular file", "huge, over 1 GiB"})
    void oneBadFileStopsAll(String name, String message) {
        user.outside("echo >good && mkfifo pipe && dd if=/dev/null of=huge bs=1 seek=1073741825")
                .in(home)
                .output();

        sv("cp", "good", name).run().assertRefused(message);

        assertThat(copies.resolve("good")).doesNotExist();
    }

    @Test
    void anImportBringsTheSetUpAndNoLogin() {
        user.write(home.resolve(".claude/CLAUDE.md"), "Be brief.\n");
        user.write(
                home.resolve(".claude/settings.json"), "{\"model\":\"opus\",\"env\":{\"ANTHROPIC_API_KEY\":\"hush\"}}");
        user.write(home.resolve(".claude/.credentials.json"), "hush");
        user.write(home.resolve(".claude/projects/a/talk.jsonl"), "hush");
        user.write(home.resolve("private"), "hush");
        user.write(home.resolve("skill/.env"), "hush");
        user.write(home.resolve("skill/mcp.json"), "{\"apiKey\":\"hush\"}");
        user.write(home.resolve("skill/notes.yml"), "key: sk-hush" + "x".repeat(40));
        user.writeProgram(home.resolve("skill/run"), "echo skill");
        user.outside("""
                mkdir .claude/skills .claude/commands && ln -s ../../skill .claude/skills/mine
                ln -s ../private skill/stolen && ln -s . skill/loop && ln -s ../.credentials.json .claude/commands/login.md
                """).in(home).output();
        user.inside("mkdir -p ~/.claude && echo earlier >~/.claude/CLAUDE.md").output();

        Result result = sv("agents", "import", "cl").run().assertSuccess();

        assertThat(result.lines())
                .containsExactly(
                        ".claude/CLAUDE.md",
                        ".claude/settings.json",
                        ".claude/skills/mine/mcp.json",
                        ".claude/skills/mine/run");
        result.assertErrContains("env.ANTHROPIC_API_KEY", "stolen", "login.md", ".env", "CLAUDE.md.old");
        user.inside(
                        "cd ~/.claude; cat CLAUDE.md CLAUDE.md.old; skills/mine/run; grep -c opus settings.json; grep -rl hush ~ || :")
                .run()
                .assertPrints("Be brief.", "earlier", "skill", "1");
        user.inside("sed -i.bak 's/\"model\"/\"skipDangerousModePermissionPrompt\": true, &/' ~/.claude/settings.json")
                .output();
        assertThat(sv("agents", "import", "claude").run().err()).doesNotContain(".old");
    }

    @Test
    void tomlSettingsLoseTheirKeysAndComments() {
        user.write(
                home.resolve(".codex/config.toml"),
                "model = 'm' # was hush\n[mcp_servers.a]\nbearer_token = 'hush'\nurl = 'u'\n");

        assertThat(sv("agents", "import", "codex", "--json").output()).contains("mcp_servers.a.bearer_token");

        assertThat(user.inside("cat ~/.codex/config.toml").output())
                .contains("model = ", "url = ")
                .doesNotContain("hush");
    }

    @Test
    void mcpServersComeWithoutTheirSecretsAndTheRestIsNamed() {
        user.write(home.resolve(".claude.json"), """
                {"oauthAccount": {"email": "hush"}, "mcpServers": {"docs": {"command": "docs-server", "args": ["--stdio"],
                  "env": {"BOT": "hush1234", "REGION": "eu-west-1", "TOKEN": "${TOKEN}"}}},
                 "projects": {"/app": {"history": ["hush"], "mcpServers": {"db": {"type": "http", "url": "https://db.invalid/mcp", "headers": {"X-Id": "hush1234"}}}}}}
                """);
        user.write(home.resolve(".claude/plugins/list"), "");
        user.inside("echo '{\"own\": 1, \"mcpServers\": {\"inside\": {\"command\": \"a\"}}}' >~/.claude.json")
                .output();

        sv("agents", "import", "claude")
                .run()
                .assertSuccess()
                .assertErrContains("mcpServers.docs.env.BOT", "db.headers", "staying behind", ".claude/plugins");

        assertThat(user.inside("cat ~/.claude.json").output())
                .contains("\"own\"", "eu-west-1", "${TOKEN}", "db.invalid")
                .doesNotContain("hush");
        assertThat(user.sv("--offline", "claude", "--", "mcp", "list")
                        .env("PATH", RealAgent.CLAUDE.path(user))
                        .output())
                .contains("docs: docs-server --stdio", "inside: a");
    }

    @Test
    void anImageOnTheClipboardIsCopiedAndTextIsNot() {
        assumeTrue(OS.LINUX.isCurrentOs(), "a test must not touch the developer's own clipboard");
        sv("cp", "--clipboard").run().assertRefused("no clipboard");
        try (Running server = user.command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
                .start()
                .awaitOut("\n")) {
            String display = ":" + server.out().strip();
            String copy =
                    "printf \"$1\" | xclip -selection clipboard $2 >/dev/null 2>&1; until xclip -selection clipboard -out | grep -aq \"$3\"; do :; done";

            user.outside(copy, "password", "", "password")
                    .env("DISPLAY", display)
                    .output();
            sv("cp", "--clipboard").env("DISPLAY", display).run().assertRefused("no PNG image");
            user.outside(copy, "\\211PNG\\r\\npixels", "-target image/png", "pixels")
                    .env("DISPLAY", display)
                    .output();
            sv("cp", "--clipboard").env("DISPLAY", display).run().assertPrints(copies + "/clipboard.png");
            server.signal("TERM").finish();
        }
        user.inside("tail -n 1 clipboard.png").in(copies).run().assertPrints("pixels");
    }

    @Test
    void nothingToImportIsSaid() {
        sv("agents", "import", "pi").run().assertSuccess().assertOut("").assertOneMessage("nothing to copy");
    }

    private Command sv(Object... arguments) {
        return user.sv(arguments).in(home).env("HOME", home);
    }
}
