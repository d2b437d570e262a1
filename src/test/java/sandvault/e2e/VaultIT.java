package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

@EndToEnd
@LinuxOnly("it names Linux's folders. MacShareIT has the flows of a Mac")
class VaultIT {
    @AutoClose
    private final HostUser user = HostUser.create().install();

    private final Path workspace = user.workspace().resolveSibling("b");
    private final String account = user.account() + "-b";

    @Test
    void twoVaultsCannotReadOrSignalEachOther() {
        user.withSudo(second(
                        "shell", "--", "sh", "-c", "echo login >~/login; echo work >work; chmod a+rX . work ~ ~/login"))
                .assertSuccess();
        user.inside("echo login >~/login; echo work >work; chmod a+rX . work ~ ~/login")
                .output();
        user.command("cat", workspace.resolve("work"), "/home/" + account + "/login")
                .run()
                .assertPrints("work", "login");
        String spy = "id -un; cat \"$1/work\" \"$2/login\" 2>/dev/null; kill -KILL -1 2>/dev/null; ! pgrep -x cat";

        try (Running first = user.inside("echo ready; exec cat").start().awaitOut("ready")) {
            second("shell", "--", "sh", "-c", spy, "sh", user.workspace(), user.accountHome())
                    .run()
                    .assertPrints(account);
            first.finish().assertSuccess();
        }
        user.inside(spy, workspace, "/home/" + account).run().assertPrints(user.account());
        assertThat(second("verify").output()).containsPattern("ok .*see another vault");
    }

    @Test
    void eachHasItsOwnSettingsAndNestedCallsStayInIt() {
        user.settings("env.set.WHO = 'common'\nvaults.b.env.set.WHO = 'client'");
        user.withSudo(second("build")).assertSuccess();

        second("shell", "--", "sv", "shell", "--", "printenv", "WHO", "SHARED_WORKSPACE")
                .run()
                .assertPrints("client", workspace);
        user.inside("printenv WHO; ! grep -q client \"$SV_SETTINGS\"").run().assertPrints("common");
        user.sv("shell", "--", "sv", "--vault", "b", "shell").run().assertRefused("another vault");
    }

    @Test
    void theHostDoesNotFollowOneVaultsLinkForAnother() {
        user.withSudo(second("build")).assertSuccess();
        user.inside("ln -s \"$1\" link", user.write(user.home().resolve("secret"), "host-secret"))
                .output();

        second("cp", user.workspace().resolve("link")).run().assertRefused("another vault");
    }

    @Test
    void theyAreListedAndRemovedOneByOneOrTogether() {
        user.withSudo(second("build")).assertSuccess();
        user.withSudo(user.sv("--vault", "c", "build")).assertSuccess();
        assertThat(user.sv("vaults").output()).contains("default", account, workspace.toString());
        user.write(workspace.resolve("work"), "kept");

        user.withSudo(user.sv("uninstall")).assertSuccess().assertErrContains("Still installed: b, c");
        assertThat(JsonMapper.shared()
                        .readTree(user.sv("vaults", "--json").output())
                        .findValuesAsString("name"))
                .containsExactly("b", "c");
        user.withSudo(user.sv("uninstall", "--vault", "c")).assertSuccess();
        second("shell", "--", "cat", "work").run().assertPrints("kept");

        user.withSudo(user.sv("uninstall", "--all")).assertSuccess();
        assertThat(Machine.CURRENT.userExists(account)).isFalse();
        assertThat(new Installation(user).copies()).doesNotExist();
        assertThat(Command.sh("grep -rl \"$1\" /etc/sudoers.d /etc/sandvault /proc/self/mounts || :", user.account())
                        .output())
                .isEmpty();
        assertThat(workspace.resolve("work")).hasContent("kept");
    }

    @Test
    void bothComeBackAfterAReboot() {
        user.withSudo(second("build")).assertSuccess();
        for (String name : List.of(user.account(), account)) {
            Command.sh("umount \"$1/views/workspace\" && rm -rf --one-file-system \"$1\"", "/run/sandvault/" + name)
                    .output();
        }

        second("shell", "--", "pwd").run().assertPrints(workspace);
        user.inside("pwd").run().assertPrints(user.workspace());
    }

    @Test
    void aBadNameIsRefusedBeforeAnyChange() {
        user.grantSudo();
        for (String name : List.of("", "../x", "a b", "B", "-x", "a.b", "shared", "a\nb", "a".repeat(33))) {
            user.sv("--vault", name, "build").run().assertRefused("cannot name a vault");
        }
        assertThat(user.sv("vaults").run().lines()).hasSize(2);
    }

    @Test
    void anAccountThatIsAnothersToHaveIsRefused() {
        user.withSudo(user.sv("--vault", "c", "build")).assertSuccess();
        try (HostUser other = HostUser.create(user.name() + "-b");
                HostUser latecomer = HostUser.create(user.name() + "-c")) {
            user.withSudo(second("build")).assertRefused("reserved for user " + other.name());
            assertThat(Machine.CURRENT.userExists(account)).isFalse();

            latecomer.sv("build").run().assertRefused("reserved for user " + user.name());
            latecomer.sv("uninstall").run().assertSuccess().assertOneMessage("no sandbox");
            user.withSudo(user.sv("--vault", "c", "uninstall")).assertSuccess();
        }
    }

    private Command second(Object... arguments) {
        return user.sv("--vault", "b").args(arguments);
    }
}
