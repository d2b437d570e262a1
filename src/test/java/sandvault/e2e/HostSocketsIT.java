package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program behind a socket of the host's is not bound by the session's network. */
@EndToEnd
@LinuxOnly("SeatbeltTest has the rules for a Mac")
class HostSocketsIT extends InShare {
    private static final String ASK = "socat -u \"$1\" - 2>/dev/null || echo refused";
    private static final String CLOSED = "[network]\nabstract_sockets = false";

    @ParameterizedTest
    @ValueSource(strings = {"--read-only", "--writable-git", "--yes"})
    void aSocketInAShareAnswersOnlyAnOpenNetwork(String mode) {
        share(mode);
        try (Running _ = serve(project.resolve("a.sock"))) {
            // The kernel's list of sockets keeps the name under which one was bound.
            onHost("mkdir run; mv a.sock 'run/b [1].sock'; ln run/b* c.sock");

            inside(ASK, "UNIX:c.sock").run().assertPrints("hello");
            restricted("--offline", "test -e c.sock && " + ASK, "UNIX:c.sock")
                    .run()
                    .assertPrints("refused");
            restricted("--allow example.com", "test -e run/b* && " + ASK, "UNIX:run/b [1].sock")
                    .run()
                    .assertPrints("refused");
            assertThat(sv("--offline", "policy").output()).containsPattern("none +" + project + "/c.sock");
            sv("--offline", "verify").run().assertSuccess();
        }
    }

    @Test
    void soDoesOneInTheWorkspaceOrAmongTheSystemsFiles() {
        Path own = user.workspace().resolve(Scratch.name());
        Path system = Scratch.folderIn(Machine.CURRENT.softwareFolder()).resolve("db.sock");
        try (Running _ = serve(own);
                Running _ = Command.of("socat", "UNIX-LISTEN:" + system + ",fork,mode=666", "EXEC:echo hello")
                        .start()) {
            Await.until("it listens", () -> Files.exists(system));
            for (Path socket : List.of(own, system)) {
                inside(ASK, "UNIX:" + socket).run().assertPrints("hello");
                restricted("--offline", ASK, "UNIX:" + socket).run().assertPrints("refused");
            }
        }
    }

    @Test
    void aSessionCanNeitherUncoverOneNorHideOneFromTheNextLaunch() {
        share("--writable-git");
        try (Running _ = serve(user.folderIn(project).resolve("a.sock"))) {
            onHost("mv svt* run");
            restricted("--offline", "python3 -c \"$1\" unshare run a.sock", Scratch.resource("replace-protected.py"))
                    .run()
                    .assertPrints("unshare EPERM");

            inside("chmod 000 run").output();
            restricted("--offline", "chmod 755 run 2>/dev/null; " + ASK, "UNIX:run/a.sock")
                    .run()
                    .assertPrints("refused");
            inside("chmod 755 run; " + ASK, "UNIX:run/a.sock").run().assertPrints("hello");
        }
    }

    @Test
    void norBehindAFolderThatCanBePassedButNotListed() {
        onHost("mkdir app others");
        share();
        try (Running _ = serve(project.resolve("app/a.sock"));
                Running _ = serve(project.resolve("others/a.sock"))) {
            inside("chmod 300 app").output();
            Command.sh("chown root:root \"$1\" && chmod 711 \"$1\"", project.resolve("others"))
                    .output();

            for (String socket : List.of("UNIX:app/a.sock", "UNIX:others/a.sock")) {
                inside(ASK, socket).run().assertPrints("hello");
                restricted("--offline", ASK, socket).run().assertPrints("refused");
            }
        }
    }

    @Test
    void theFoldersAboveOneCannotBeRenamedAndAProtectedPathBesideItLeavesItHidden() {
        onHost("mkdir -p tmp/run tmp/a/b/hooks; git config core.hooksPath tmp/a/b/hooks");
        share();
        Path inWorkspace = user.folderIn(user.workspace());
        try (Running _ = serve(project.resolve("tmp/run/a.sock"));
                Running _ = serve(inWorkspace.resolve("a.sock"))) {
            for (Path folder : List.of(project.resolve("tmp/run"), inWorkspace)) {
                String script = "touch \"$2/own\"; mv \"$2\" \"$2-aside\" 2>/dev/null || echo fixed; " + ASK;
                restricted("--offline", script, "UNIX:" + folder + "/a.sock", folder)
                        .run()
                        .assertPrints("fixed", "refused");
            }
            sv("--offline", "agents").run().assertSuccess();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "tools"})
    void aClosedFolderAboveAProtectedPathStopsARestrictedLaunch(String folder) {
        onHost("mkdir -p tools/hooks; git config core.hooksPath tools/hooks");
        share();
        inside("chmod 300 \"$1\"", folder).output();

        restricted("--offline", "echo ran")
                .run()
                .assertRefused("chmod u+rx " + project.resolve(folder).normalize());

        onHost("chmod u+rx \"$1\"", folder);
        restricted("--offline", "echo ran").run().assertPrints("ran");
    }

    @Test
    void aSocketThatNoProgramHoldsCanBeReplacedByTheSessionsOwn() {
        share("--writable-git");
        serve(project.resolve("a.sock")).signal("KILL").finish();

        restricted("--offline", """
                test -S a.sock && rm a.sock && unshare -rm true && socat UNIX-LISTEN:a.sock EXEC:'echo own' &
                socat -u UNIX-CONNECT:a.sock,retry=100,interval=0.1 -
                """).run().assertPrints("own");
    }

    @Test
    void aSettingClosesTheHostsAbstractSocketsAndLeavesTheSessionItsOwn() {
        String name = Scratch.name();
        try (Running _ = user.command("socat", "ABSTRACT-LISTEN:" + name + ",fork", "EXEC:echo hello")
                .start()) {
            inside(ASK, "ABSTRACT-CONNECT:" + name + ",retry=100,interval=0.1")
                    .run()
                    .assertPrints("hello");

            Path settings = user.settings(CLOSED);

            inside(ASK, "ABSTRACT:" + name).run().assertPrints("refused");
            inside(
                            "socat ABSTRACT-LISTEN:$1 EXEC:'echo own' & socat -u ABSTRACT-CONNECT:$1,retry=100,interval=0.1 -; bwrap --ro-bind / / echo nested",
                            name + "-own")
                    .run()
                    .assertPrints("own", "nested");
            assertThat(sv("policy").output()).containsPattern("refuse +'abstract sockets' .*" + settings + ":2");
            assertThat(sv("verify").output()).containsPattern("ok +denied +denied +reach the host's abstract");
        }
    }

    @Test
    void onAKernelThatCannotCloseThemNothingRuns() {
        user.settings(CLOSED);
        Path folder = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        // Before Linux 6.12 the kernel finds the ruleset's attributes too long.
        Scratch.write(folder.resolve("older"), "rwxr-xr-x", """
                #!/bin/sh
                exec strace -D -o /dev/null -e inject=landlock_create_ruleset:error=E2BIG %s/perl "$@"
                """.formatted(folder));
        try (var machine = Namespace.privateEtc()) {
            machine.enter(Command.sh("cp /usr/bin/perl . && mount --bind older /usr/bin/perl")
                            .in(folder))
                    .output();

            machine.enter(inside("echo ran")).run().assertRefused("nothing ran", "Linux 6.12", "abstract_sockets");
            machine.enter(restricted("--offline", "echo ran")).run().assertPrints("ran");
        }
    }

    private Command restricted(String options, String script, Object... arguments) {
        return inside(script, arguments).env("SANDVAULT_ARGS", options);
    }

    private Running serve(Path socket) {
        Running server = user.command("socat", "UNIX-LISTEN:" + socket + ",fork,mode=600", "EXEC:echo hello")
                .start();
        Await.until("it listens", () -> Files.exists(socket));
        return server;
    }
}
