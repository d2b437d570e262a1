package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EndToEnd
@LinuxOnly("the networks are namespaces")
class GitHubTokenIT extends WithGitHub {
    private static final String LIST = "git ls-remote -h origin main | wc -l; gh issue list | wc -l\n";

    @Test
    void theTokenIsInNoEnvironmentFileProcessReplyOrRecord() {
        String token = github.token();
        String encoded = Base64.getEncoder().encodeToString(("x-access-token:" + token).getBytes(UTF_8));
        settings("[env]\npass = ['GH_TOKEN', 'COPY']");
        github.answer("/repos/" + origin.name + "/contents/leak", Map.of("text", token + " " + encoded));

        Result result = inside(LIST + """
                gh api 'repos/{owner}/{repo}/contents/leak'; gh issue comment 1 -b Text; gh auth token; env; git config -l
                cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline $GH_CONFIG_DIR/* 2>/dev/null || :
                grep -rsh ghp_ /run/sandvault ~ /tmp . || :
                """)
                .env("GH_TOKEN", token)
                .env("COPY", "x" + token)
                .run()
                .assertSuccess();

        assertThat(result.out()).startsWith("1\n1\n").contains("*".repeat(token.length()), "sandvault-placeholder");
        assertThat(result.out() + result.err()).doesNotContain(token, encoded);
        assertThat(user.outside(
                                "grep -rl addComment .local/state/sandvault; ! grep -rl \"$1\" .local/state/sandvault",
                                token)
                        .output())
                .isNotEmpty();
    }

    @Test
    void aPlaceholderWorksForItsOwnSessionAndServiceAlone() {
        settings("[keys.anthropic]\nupstream = 'https://allowed.test'\ncommand = ['echo', 'made-up-api-key']");
        try (Running first = inside("echo $SV_GITHUB; cat")
                .env("SANDVAULT_ARGS", "--open")
                .start()
                .awaitOut("\n")) {
            String[] other = first.out().strip().split(" ", 3);

            inside("""
                    status() { held=$1; shift; curl -s -o /dev/null -w '%{http_code} ' -H "Authorization: Bearer $held" "$@"; }
                    set -- "$@" $SV_GITHUB; refs=$3/info/refs?service=git-upload-pack
                    status $5 http://127.0.0.1:$4/$refs
                    status $5 http://127.0.0.1:$1/$refs
                    status $2 http://127.0.0.1:$4/$refs
                    status $2 --unix-socket $6 http://api.github.com/user
                    status $ANTHROPIC_API_KEY --unix-socket $6 http://api.github.com/user
                    status $5 $ANTHROPIC_BASE_URL/echo
                    """, other[0], other[1], origin.name)
                    .env("SANDVAULT_ARGS", "--open")
                    .run()
                    .assertSuccess()
                    .assertOut("200 404 404 403 403 403 ");
        }
        assertThat(github.requests()).hasSize(1);
        assertThat(internet.seen()).isEmpty();
    }

    @Test
    void aSessionOutlastsItsToken() {
        try (Running session = inside(LIST + "until [ -e renewed ]; do sleep 0.05; done\n" + LIST + """
                until [ -e revoked ]; do sleep 0.05; done; refused git fetch; refused gh issue list
                """)
                .start()
                .awaitOut("1\n1\n")) {
            user.write(user.home().resolve("token"), github.replaceToken());
            user.write(project.resolve("renewed"), "");
            session.awaitOut("1\n1\n1\n1\n");
            github.replaceToken();
            user.write(project.resolve("revoked"), "");

            assertThat(session.finish().assertSuccess().out().split("rejects the user's token", -1))
                    .hasSize(3);
        }
    }

    @Test
    void aStoredTokenNeedsNoSettingsAndAMissingOneStopsNoSession() {
        user.settings("[github]");
        Result without = inside("refused git fetch").run().assertSuccess();
        assertThat(List.of(without.out(), without.err())).allMatch(text -> text.contains("sv key set github"));

        user.settings("");
        sv("key", "set", "github").stdin(github.token()).run().assertSuccess().assertOneMessage("sv/*");

        inside(LIST).run().assertSuccess().assertOut("1\n1\n");
        assertThat(sv("key", "list").output()).contains("https://github.com").doesNotContain("not used");
    }

    @ParameterizedTest
    @CsvSource({"--offline, ''", "'', enabled = false", "'', url = 'https://other.test'"})
    void aSessionThatHasNoUseForTheTokenGetsNoGateway(String options, String setting) {
        user.settings("[github]\ncommand = ['false']\n" + setting);

        inside("echo ran $SV_GITHUB $GH_CONFIG_DIR")
                .env("SANDVAULT_ARGS", options)
                .run()
                .assertPrints("ran");
    }

    @Test
    void theAgentsNotesFollowTheRules() {
        String agent = "\n[agents.reader]\ncommand = '/bin/echo'\nnotes.args = ['{notes}']";
        settings(agent);
        assertThat(sv("reader").output()).contains("In " + origin.name + " you can push to `sv/*`");

        settings("push = []" + agent);

        assertThat(sv("reader").output()).contains("you can read " + origin.name + ". You cannot write there.");
    }

    @Test
    void thePolicyShowsTheRulesOnBothSidesAndVerifyTriesThem() {
        settings("push = ['sv/*', 'refs/tags/v*']\nrepositories = ['acme/other']");

        for (Command policy : List.of(sv("policy"), inside("sv policy"))) {
            assertThat(policy.output())
                    .containsPattern("fetch +https://github.com/" + origin.name)
                    .containsPattern("push +sv/\\* refs/tags/v\\* +in " + origin.name)
                    .contains("https://github.com/acme/other", "GraphQL reads");
        }
        assertThat(sv("verify").output())
                .containsPattern("ok +denied +denied +push to a ref that is not listed")
                .containsPattern("ok +denied +denied +merge a pull request");
        assertThat(github.requests()).isEmpty();
    }
}
