package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Both sides can use every file in the workspace as their own. */
@EndToEnd
class WorkspaceIT {
    /** With rights but not ownership, git wants to be told that it may trust a repository. */
    private static final String OWNS = Machine.CURRENT.sharesOwnership()
            ? "owns() { test -O \"$1\"; }\n"
            : "owns() { test -w \"$1\"; }; git() { command git -c 'safe.directory=*' \"$@\"; }\n";

    private static final String MAKE = """
            set -e; umask 077
            mkdir private; echo one >private/file
            git init -q repository; cd repository
            git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first
            """;
    private static final String USE_AND_DELETE = OWNS + """
            set -e
            owns private/file; sed -i.old s/one/two/ private/file; chmod 640 private/file; cat private/file
            git -C repository -c user.name=a -c user.email=a@b commit -q --allow-empty -m second
            git -C repository rev-list --count HEAD
            rm -rf private repository
            """;

    private final HostUser user = HostUser.shared();
    private final Path folder = user.folderIn(user.workspace());

    @Test
    void privateFilesMadeOnTheHostCanBeUsedAndDeletedInside() {
        user.outside(MAKE).in(folder).output();

        user.inside(USE_AND_DELETE).in(folder).run().assertPrints("two", 2);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void privateFilesMadeInsideCanBeUsedAndDeletedOnTheHost() {
        user.inside(MAKE).in(folder).output();

        user.outside(USE_AND_DELETE).in(folder).run().assertPrints("two", 2);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void filesOfRootOrAnotherGroupCanBeDeletedInside() {
        Command.sh("touch roots other-group && chown \"$1\":1 other-group", user.name())
                .in(folder)
                .output();

        user.inside("rm -f roots other-group").in(folder).run().assertPrints();

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSessionSeesAFileThatTheHostReplacesMeanwhile() {
        user.write(folder.resolve("file"), "old\n");
        try (Running session =
                user.inside("cat file; read -r _; cat file").in(folder).start().awaitOut("old")) {
            user.outside("echo new >draft && mv draft file").in(folder).output();

            session.finish().assertPrints("old", "new");
        }
    }

    @Test
    void aSessionAddsNothingToARepository() {
        Command status =
                user.command("git", "status", "--porcelain", "--ignored").in(folder);
        user.outside("git init -q && touch mine").in(folder).output();
        String files = user.command("find", folder).output();

        try (Running session = user.inside("echo ready; cat").in(folder).start().awaitOut("ready")) {
            status.run().assertPrints("?? mine");
            session.finish().assertSuccess();
        }

        status.run().assertPrints("?? mine");
        assertThat(user.command("find", folder).output()).isEqualTo(files);
    }

    @Test
    void theAccountsHomeLastsFromOneSessionToTheNext() {
        String name = Scratch.name();
        user.inside("echo kept >~/$1", name).output();

        user.inside("cat ~/$1", name).run().assertPrints("kept");
    }

    @Test
    void afterARebootTheNextRunNeedsNoPassword() {
        Path file = user.write(folder.resolve("file"), "kept\n");
        Machine.CURRENT.forgetVolatileState(user.name());

        user.inside(OWNS + "owns \"$1\" && cat \"$1\"", file).run().assertPrints("kept");
    }

    @Test
    @LinuxOnly("macOS has no views to restore")
    void anUnmountedViewIsRestoredWithNoPassword() {
        Path file = user.write(folder.resolve("file"), "kept\n");
        Path run = Machine.CURRENT.sessions(user.name()).getParent();
        assertThat(LinuxMachine.mountsBelow(run)).isNotEmpty();
        LinuxMachine.unmountBelow(run);

        user.inside("test -O \"$1\" && cat \"$1\"", file).run().assertPrints("kept");
    }
}
