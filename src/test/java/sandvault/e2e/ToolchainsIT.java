package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real toolchains in the user's home. No test reaches a registry once they are installed. */
@EndToEnd
@LinuxOnly("some of the programs come from Debian")
class ToolchainsIT extends WithProjects {
    private static final String NVM_NODE = ".nvm/versions/node/v22";
    private static final String UV_PYTHON = ".local/share/uv/python/cpython-3.12.0-linux-"
            + (System.getProperty("os.arch").equals("aarch64") ? "aarch64" : "x86_64") + "-gnu";
    private static final String PACK =
            "mkdir -p package && echo '{\"name\":\"'$0'\",\"version\":\"1.0.0\"}' >package/package.json && tar czf $0.tgz package && pnpm add ./$0.tgz";

    @ParameterizedTest
    @ValueSource(ints = {10, 12})
    void nodeIsNvmsAndPnpmAddsOnBothSidesInTurn(int pnpm) {
        install(NVM_NODE, "nodejs=22", "pnpm=10");
        user.write(user.home().resolve(NVM_NODE + "/etc/npmrc"), "//registry.invalid/:_authToken=hush\n");
        String path = pathWith(NVM_NODE + "/bin");
        if (pnpm == 12) {
            Path programs = NpmPackage.install("pnpm", "12.31.0");
            user.outside(
                            "mkdir -p \"$2\" && cp -R \"$1/lib\" \"$2\" && ln -s lib/node_modules/pnpm/pnpm \"$2\"",
                            programs.getParent(),
                            ".local/share/pnpm")
                    .output();
            path = user.home() + "/.local/share/pnpm:" + path;
        }
        onHost("echo {} >package.json");
        initWith(path);

        assertSameOnBothSides(path, "node --version; pnpm --version", "v22.", "\n" + pnpm + ".");
        for (String name : List.of("a", "b", "c", "d")) {
            List<Object> script = List.of("sh", "-c", PACK, name);
            ("ac".contains(name) ? sv("shell", "--") : user.command().in(project))
                    .args(script.toArray())
                    .env("PATH", path)
                    .output();
        }
        assertThat(onHost("ls node_modules")).isEqualTo("a\nb\nc\nd");
        user.write(user.home().resolve(".local/share/pnpm/store/private"), "hush");
        inside(
                        "! grep -Rs hush \"$1\" \"$2\"",
                        user.home() + "/.local/share/pnpm/store/",
                        user.home() + "/" + NVM_NODE + "/etc")
                .env("PATH", path)
                .run()
                .assertPrints();
    }

    @Test
    void doctorNamesWhatDiffersUntilInitSharesIt() {
        init(project);
        user.outside("mkdir -p .bun/bin && cp \"$1/bun\" .bun/bin", NpmPackage.install("bun", "1.5.0"))
                .output();
        String path = pathWith(".bun/bin");

        assertThat(sv("doctor").env("PATH", path).output())
                .containsPattern("warning +bun +the host has 1\\..* a session has none");
        sv("shell", "--", "bun").env("PATH", path).run().assertStatus(127).assertOneMessage("sv init");
        initWith(path);
        assertThat(sv("doctor").env("PATH", path).output()).containsPattern("the same inside and outside: .*bun");
    }

    @Test
    void aVirtualenvLeadsToUvsPythonAndADeadOneIsExplained() {
        init(project);
        install(UV_PYTHON, "python=3.12");
        copyProgram("uv", ".local/bin");
        user.writeProgram(user.home().resolve(".local/bin/private"), "hush");
        user.command("ln", "-sf", user.home().resolve(UV_PYTHON + "/bin/python3.12"), ".local/bin/python3.12")
                .output();
        String path = pathWith(".local/bin");
        user.command("uv", "venv", "--offline", "--python", "3.12")
                .in(project)
                .env("PATH", path)
                .output();

        sv("shell", "--", ".venv/bin/python")
                .run()
                .assertStatus(127)
                .assertErrContains("dead symlink", "is a symlink to " + user.home() + "/.local/", "sv init");
        assertThat(init(project).out()).contains("~/.local/share/uv/python");
        initWith(path);
        assertSameOnBothSides(path, "python3.12 -V; uv --version; uv run --offline python -V", "Python 3.12");
        inside("python -V >/dev/null && echo $VIRTUAL_ENV; command -v python; command -v private || :")
                .env("PATH", project + "/.venv/bin:" + path)
                .env("VIRTUAL_ENV", project + "/.venv")
                .run()
                .assertPrints(project + "/.venv", project + "/.venv/bin/python");
    }

    @Test
    void cargoBuildsThroughRustupAndItsCredentialsStayOut() {
        install(".rustup/toolchains/own", "rust");
        user.outside("""
                set -e; mkdir -p .cargo/bin && cp -R "$1"/usr/lib/*-linux-gnu .rustup/libc && cp "$1/usr/bin/rustup" .cargo/bin
                patchelf --set-interpreter ~/.rustup/libc/ld-linux* --force-rpath --set-rpath ~/.rustup/libc .cargo/bin/rustup
                ln -s rustup .cargo/bin/cargo && ln -s rustup .cargo/bin/rustc && echo 'token = "hush"' >.cargo/credentials.toml
                printf 'version = "12"\\ndefault_toolchain = "own"\\n' >.rustup/settings.toml
                """, OtherRelease.of(13)).output();
        String path = pathWith(".cargo/bin");
        String script =
                "cargo --version; cd $(mktemp -d) && cargo init -q --lib --name a && cargo build -q --offline && echo built";
        initWith(path);

        assertSameOnBothSides(path, script, "cargo 1.", "built");
        assertThat(readable(sv("shell"), user.home().resolve(".cargo/credentials.toml")))
                .isEmpty();
        for (String folder : List.of(".cargo", ".rustup")) {
            user.withSudo(user.sv("--vault", "shared-by-hand", "share", "--read-only", folder))
                    .assertSuccess();
        }
        assertThat(user.sv(
                                "--vault",
                                "shared-by-hand",
                                "shell",
                                "--",
                                "sh",
                                "-c",
                                script + "; cat \"$0\"",
                                user.home() + "/.cargo/credentials.toml")
                        .env("PATH", path)
                        .output())
                .endsWith("built");
    }

    @Test
    void pyenvsShimsChooseTheSamePython() {
        install(".pyenv/versions/3.13", "python=3.13");
        user.outside("""
                set -e; cp -R "$1"/usr/share/pyenv/libexec .pyenv && mkdir .pyenv/bin && ln -s ../libexec/pyenv .pyenv/bin
                .pyenv/bin/pyenv rehash && .pyenv/bin/pyenv global 3.13
                """, OtherRelease.of(13)).output();
        String path = pathWith(".pyenv/shims", ".pyenv/bin");
        initWith(path);

        assertSameOnBothSides(path, "python -V; python3 -V", "Python 3.13");
    }

    @Test
    void misesShimsFollowTheGlobalAndTheProjectsChoice() {
        install(".local/share/mise/installs/node/22.0.0", "nodejs=22");
        install(".local/share/mise/installs/node/24.0.0", "nodejs=24");
        copyProgram("mise", ".local/bin");
        user.write(
                user.home().resolve(".config/mise/config.toml"), "[env]\nTOKEN = 'hush'\n[tools]\nnode = '24.0.0'\n");
        settings("env.set.MISE_OFFLINE = '1'");
        String path = pathWith(".local/share/mise/shims", ".local/bin");
        user.outside(
                        "mkdir part && printf '[tools]\\nnode = \"22.0.0\"\\n[env]\\nA = \"b\"\\n' >part/mise.toml && mise trust part && mise reshim")
                .in(project)
                .env("PATH", path)
                .env("MISE_OFFLINE", 1)
                .output();
        initWith(path);

        assertSameOnBothSides(path, "export MISE_OFFLINE=1; node --version; cd part; node --version", "v24.", "v22.");
        inside("node -p 'process.env.TOKEN'").env("PATH", path).run().assertPrints("undefined");
    }

    @Test
    void fnmsSymlinkForOneShellLeadsToTheSameNode() {
        install(".local/share/fnm/node-versions/v24.0.0/installation", "nodejs=24");
        copyProgram("fnm", ".local/share/fnm");
        String path = user.outside("fnm default 24.0.0 && eval \"$(fnm env --shell bash)\" && echo \"$PATH\"")
                .env("PATH", pathWith(".local/share/fnm"))
                .output();
        initWith(path);

        assertSameOnBothSides(path, "node --version", "v24.");
    }

    @Test
    void goAndSdkmansMavenAreFound() {
        install("sdk", "go-nocgo");
        install(".sdkman/candidates/maven/3", "--no-deps", "maven");
        user.command("ln", "-s", user.home().resolve(".sdkman/candidates/maven/3"), ".sdkman/candidates/maven/current")
                .output();
        String path = pathWith("sdk/go/bin", ".sdkman/candidates/maven/current/bin");
        initWith(path);

        assertSameOnBothSides(
                path,
                "go version; cd $(mktemp -d) && printf 'package main\\nfunc main() {}' >a.go && go run a.go && JAVA_HOME=%s mvn -B -v | head -n 1"
                        .formatted(System.getProperty("java.home")),
                "go version",
                "Apache Maven");
    }

    @Test
    void aProjectsFilesCannotChooseAProgramToShare() {
        Path secret = user.writeProgram(user.folderIn(user.home()).resolve("deploy"), "hush");
        Path unrelated = user.writeProgram(user.home().resolve(".volta/bin/node"), "hush");
        onHost("mkdir -p bin .venv/bin && ln -s \"$1\" bin/uv && ln -s \"$2\" .venv/bin/python", secret, unrelated);

        initWith(project + "/bin:" + user.path());

        assertThat(readable(sv("shell"), secret, unrelated)).isEmpty();
    }

    private void assertSameOnBothSides(String path, String script, String... expected) {
        String outside = user.outside(script).in(project).env("PATH", path).output();

        assertThat(outside).contains(expected);
        assertThat(inside(script).env("PATH", path).output()).isEqualTo(outside);
    }

    private void initWith(String path) {
        user.withSudo(sv("init", "--yes").env("PATH", path)).assertSuccess();
    }

    private String pathWith(String... folders) {
        return Stream.of(folders)
                        .map(folder -> user.home().resolve(folder) + ":")
                        .collect(Collectors.joining())
                + user.path();
    }

    private void copyProgram(String name, String folder) {
        Path prefix = Scratch.folder().resolve(name);
        CondaForge.install(prefix, name);
        user.outside(
                        "mkdir -p \"$2\" && cp \"$1\" \"$2\"",
                        prefix.resolve("bin").resolve(name),
                        folder)
                .output();
    }

    private void install(String folder, String... packages) {
        Path prefix = user.home().resolve(folder);
        if (!Files.exists(prefix)) {
            user.command("mkdir", "-p", prefix.getParent()).output();
            CondaForge.install(prefix, packages);
            Command.of("chown", "-hR", user.name() + ":", prefix).output();
        }
    }
}
