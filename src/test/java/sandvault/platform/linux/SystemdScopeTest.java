package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sandvault.plan.EntryStep;
import sandvault.policy.Caps;
import sandvault.vault.Host;

/** Only {@code scripts/test vm} has a systemd to run these commands. */
class SystemdScopeTest {
    private static final Caps CAPS = new Caps(200, 150, "", "");

    @Test
    void aUsersSessionGetsAScopeOfTheirManagerWithoutSwap() {
        var scope = new SystemdScope(new Systemd(1000), 257, "sandvault-1", CAPS);

        assertThat(String.join(" ", scope.commandPrefix()))
                .isEqualTo(
                        "env XDG_RUNTIME_DIR=/run/user/1000 systemd-run --user --scope --quiet --collect --slice=app.slice --unit=sandvault-1"
                                + " --property=MemoryMax=200000000 --property=MemorySwapMax=0 --property=CPUQuota=150% --property=OOMPolicy=continue -- env -u XDG_RUNTIME_DIR");
        assertThat(scope.check())
                .isEqualTo(new EntryStep.RequireCgroup(
                        Path.of(
                                "/sys/fs/cgroup/user.slice/user-1000.slice/user@1000.service/app.slice/sandvault-1.scope"),
                        List.of("memory.max", "cpu.max")));
    }

    @Test
    void anOlderSystemdGetsNoPropertyThatItWouldRefuse() {
        assertThat(new SystemdScope(new Systemd(1000), 252, "sandvault-1", CAPS).commandPrefix())
                .contains("--property=CPUQuota=150%")
                .noneMatch(word -> word.contains("OOMPolicy"));
    }

    @Test
    void aNotificationsTextIsNeitherMarkupNorAnOption() {
        var host = new Host("u", Path.of("/"), Path.of("/"), Map.of(), 022);

        assertThat(new LinuxSystem().notificationCommand(host, "title", "body")).isEmpty();
        assertThat(new LinuxSystem().notificationCommand(host.with("DISPLAY", ":0"), "title", "<a>&\\074"))
                .endsWith("--", "title", "&lt;a&gt;&amp;\\\\074");
    }
}
