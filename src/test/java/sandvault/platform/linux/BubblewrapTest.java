package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sandvault.Golden;
import sandvault.policy.Access;
import sandvault.policy.Caps;
import sandvault.policy.Limits;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/** Whole argument lists, since a mount in the wrong place uncovers what an earlier one hid. */
class BubblewrapTest {
    private static final Policy PLAIN = new Policy(
            List.of(
                    rule("/usr", Access.READ, Source.BUILT_IN),
                    rule("/bin", Access.READ, Source.BUILT_IN),
                    rule("/etc", Access.READ, Source.BUILT_IN),
                    rule("/etc/sandvault", Access.NONE, Source.BUILT_IN),
                    rule("/tmp", Access.PRIVATE, Source.BUILT_IN),
                    rule("/dev", Access.PRIVATE, Source.KERNEL),
                    rule("/proc", Access.PRIVATE, Source.KERNEL),
                    rule("/srv/workspace", Access.WRITE, Source.BUILT_IN)),
            true);

    private static final Policy WITH_SHARE = PLAIN.with(List.of(
            rule("/home/u/app", Access.WRITE, Source.SHARE),
            rule("/home/u/app/.git", Access.READ, Source.SHARE_GIT),
            rule("/home/u/app/tools/git/hooks", Access.READ, Source.SHARE_GIT_INPUT)));

    private static final Bubblewrap.Layout LAYOUT = new Bubblewrap.Layout(
            Map.of(
                    Path.of("/srv/workspace"), Path.of("/views/workspace"),
                    Path.of("/home/u/app"), Path.of("/views/app"),
                    Path.of("/home/u/app/var/db.sock"), Path.of("/image/empty")),
            Map.of(Path.of("/bin"), Path.of("/usr/bin")),
            Set.of(Path.of("/home/u/app/var/db.sock")));

    @Test
    void aPlainSessionSeesOnlyWhatThePolicyNames() throws IOException {
        assertArguments("plain", PLAIN);
    }

    @Test
    void theFoldersAboveAProtectedPathAreMountPoints() throws IOException {
        assertArguments("share", WITH_SHARE);
    }

    @Test
    void aReadOnlyShareKeepsThoseMountPoints() throws IOException {
        assertArguments("share-read-only", WITH_SHARE.withSharesReadOnly());
    }

    @Test
    void anOfflineSessionHasItsOwnNetworkAndNoSocketOfTheHosts() throws IOException {
        assertArguments(
                "offline",
                WITH_SHARE
                        .with(List.of(rule("/home/u/app/var/db.sock", Access.NONE, Source.HOST_SOCKET)))
                        .with(Network.OPEN.with(Network.Mode.OFFLINE, "--offline"))
                        .with(new Limits(0, 0, "the settings", "the settings", Caps.NONE)));
    }

    @Test
    void anUnconfinedSessionStillHasItsOwnProcesses() throws IOException {
        assertArguments(
                "unconfined",
                new Policy(
                        List.of(
                                rule("/", Access.WRITE, Source.NO_SANDBOX),
                                rule("/srv", Access.NONE, Source.BUILT_IN),
                                rule("/srv/workspace", Access.WRITE, Source.BUILT_IN)),
                        false));
    }

    private static void assertArguments(String name, Policy policy) throws IOException {
        String words = String.join(" ", Bubblewrap.arguments(policy, LAYOUT, Path.of("/tmp/sv-00000000")));
        Golden.assertMatches("bubblewrap-" + name, words.replace(" --", "\n--") + "\n");
    }

    private static Rule rule(String path, Access access, Source source) {
        return new Rule(Path.of(path), access, "a reason", source);
    }
}
