package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * A state folder as the first release wrote it, from {@code src/test/resources/formats/1}. In it a session has wrecked
 * {@code /home/dev/app}, and an undo has brought back one file. A new format adds a sample, and never replaces this one.
 */
@EndToEnd
@LinuxOnly("the sample's project needs a private /home")
class StoredFormatsIT extends OnInternet {
    private static final Path PROJECT = Path.of("/home/dev/app");
    private static final String SESSION = "da5b0400";

    /** A file in the store's {@code large} is its plain content, so the sample leaves out a mebibyte of zeros. */
    private static final String COPY = """
            state=.local/state/sandvault
            mkdir -p $state/snapshots/large && cp -R "$1"/src/test/resources/formats/1/. $state &&
                head -c 1048576 /dev/zero >$state/snapshots/large/30e14955ebf1352266dc2ff8067e68104607e750abb9d3b36582b8af909fcb58
            """;

    @Test
    void recordsAndSnapshotsOfFormatOneOpenWhole() {
        try (var machine = new PrivateMachine(user)) {
            machine.root("install -d -o \"$1\" \"$2\"", user.name(), PROJECT.getParent());
            machine.enter(copySample()).output();

            assertThat(machine.enter(user.sv("log", SESSION, "--json")).output())
                    .isEqualToIgnoringWhitespace("""
                            [{"id": "da5b0400-8272-41cc-a594-373da326ee69", "state": "ended", "command": "shell",
                              "vault": "default", "folder": "/home/dev/app", "project": "/home/dev/app", "transport": "sudo",
                              "started": "2026-12-26T19:23:15.278Z", "ended": "2026-12-26T19:23:16.497Z", "status": 3,
                              "changed": 6, "reached": [], "refused": ["unlisted.invalid"], "runs_on_host": [".envrc"],
                              "messages": [], "refused_counts": {"unlisted.invalid": 1}, "github": [],
                              "detachable": false, "undoable": true,
                              "policy": {"confined": true,
                                "write": ["/home/sandvault-dev", "/home/dev/app", "/srv/sandvault/dev/shared"],
                                "network": "allow-list", "allow": ["example.com", "127.0.0.1:5432"]}}]
                            """);
            assertThat(machine.enter(user.sv("log", "957e2c8b", "--json")).output())
                    .containsIgnoringWhitespaces("\"undoes\": \"" + SESSION);
            assertThat(machine.enter(user.sv("diff", SESSION, "--patch")).output())
                    .contains("+++ b/.envrc", "-gone", "-src/a", "-old\n+new");

            machine.enter(user.sv("undo", SESSION, "--yes", "--", PROJECT)).output();

            machine.enter(user.outside("""
                            cd "$1" && find . -mindepth 1 -printf '%P %y %m\\n' | LC_ALL=C sort
                            cat .git/HEAD gone link; wc -c <large; tr -d '\\0' <large
                            """, PROJECT))
                    .run()
                    .assertPrints(
                            ".git d 755",
                            ".git/HEAD f 644",
                            "empty d 755",
                            "gone f 644",
                            "large f 644",
                            "link l 777",
                            "src d 755",
                            "src/a f 750",
                            "ref: refs/heads/main",
                            "gone",
                            "old",
                            1048576);
        }
    }

    @Test
    void aKeyOfFormatOneReachesItsUpstream() {
        copySample().output();
        user.settings("keys.openai = { upstream = 'https://allowed.test', header = 'x-api-key' }");

        inside("", "curl -s -H \"x-api-key: $OPENAI_API_KEY\" $OPENAI_BASE_URL/echo")
                .output();

        assertThat(internet.seen()).containsExactly("GET allowed.test/v1/echo sk-made-up");
    }

    @Test
    void aSubscriptionOfFormatTwoOpens() {
        user.outside(
                        "mkdir -p .local/state/sandvault && cp -r \"$1/src/test/resources/formats/2/api-keys\" .local/state/sandvault",
                        Checkout.shared().root())
                .output();
        assertThat(user.sv("key", "list").output()).containsPattern("codex +stored, a subscription");
        user.settings("env.pass = ['COPY', 'OTHER']");

        // Only a variable that holds the stored token is withheld.
        inside("", "echo $SV_KEYS $COPY $OTHER")
                .env("COPY", "made-up-access-token")
                .env("OTHER", "made-up-other-token")
                .run()
                .assertPrints("subscription:codex made-up-other-token");
    }

    private static Command copySample() {
        return user.outside(COPY, Checkout.shared().root());
    }
}
