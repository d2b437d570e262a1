package sandvault.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.policy.Allowance;

class RequestPathsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | /ACME/App.git/info/refs?service=git-upload-pack | /acme/app.git/info/refs?service=git-upload-pack
            POST | /acme/lib/git-upload-pack                       | /acme/lib/git-upload-pack
            GET  | /acme/app.git/info/lfs/locks?path=a%2Fb         | /acme/app.git/info/lfs/locks?path=a%2Fb
            """)
    void gitsRequestGoesOnUnderTheRecordedName(String method, String target, String sent) throws Denial {
        GitRequest request = GitRequest.parse(method, target);

        assertThat(request.targetFor(Invariants.RULES.requireReadable(request.repository())))
                .isEqualTo(sent);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/acme/app/../other.git",
                "/acme%2fapp",
                "/acme/app.git.git",
                "/acme/app.GIT",
                "/acme/app/",
                "//acme/app",
                "/acme/app.wiki.git",
                "/acme/app/.git",
                "/acme/app?/x",
                "/acme/app-other",
                "/other/acme/app",
                "acme/app",
                ""
            })
    void noOtherPathCountsAsTheOrigin(String path) {
        assertThat(Invariants.ofGitRequest("POST", "/acme/app/git-receive-pack"))
                .isTrue();
        assertThat(Invariants.ofGitRequest("POST", path + "/git-receive-pack")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | GET    | /repos/Acme/APP
            true  | GET    | /repos/acme/lib/compare/main...sv%2Fa?page=2
            true  | GET    | /repos/acme/app/contents/100%25%20sure.md
            true  | GET    | /user
            true  | POST   | /repos/acme/app/pulls
            true  | PATCH  | /repos/acme/app/issues/comments/7
            false | POST   | /repos/acme/lib/issues
            false | GET    | /repos/acme/other
            false | GET    | /repos/acme/app.git/pulls
            false | GET    | /repositories/1/pulls
            false | GET    | /user/keys
            false | GET    | /repos/acme/app/compare/main...other%3Amain
            false | GET    | /repos/acme/app/branches/sv/a/protection
            false | GET    | /search/code?q=password
            false | GET    | /repos/acme/app/actions/variables
            false | GET    | /repos/acme/app/pulls/../keys
            false | GET    | /repos/acme/app/pulls/%2e%2E%2fkeys
            false | GET    | /repos/acme/app/pulls/%252e%252e/keys
            false | GET    | /repos/acme/app/pulls/..;/keys
            false | GET    | /repos/acme/app/pulls/..%5ckeys
            false | GET    | /repos/acme/app/pulls/%
            false | PUT    | /repos/acme/app/pulls/1/merge
            false | POST   | /repos/acme/app/pulls/N/comments
            false | POST   | /repos/acme/app/pulls/1/reviews?event=APPROVE
            false | POST   | /repos/acme/app/issues/1/comments/
            false | post   | /repos/acme/app/issues
            false | DELETE | /repos/acme/app/git/refs/heads%2Fsv%2Fa
            false | POST   | /gists
            """)
    void restIsAnAllowList(boolean passes, String method, String target) {
        assertThat(Invariants.ofRestRequest(method, target)).isEqualTo(passes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"event\": \"APPROVE\"}",
                "{\"event\": \"COMMENT\", \"event\": \"approve\"}",
                "{\"event\": [\"APPROVE\"]}",
                "{\"agent_assignment\": {}}",
                "{\"_method\": \"PUT\"}",
                "{\"title\": 1e99999999999}",
                "event=APPROVE",
                "{} {}",
                "[]",
                ""
            })
    void aBodyThatApprovesOrCannotBeReadIsRefused(String body) {
        assertThatThrownBy(() -> RestRequest.checkBody(body)).isInstanceOf(Denial.class);
    }

    @Test
    void aBodyGoesOnAsItWasUnderstood() throws Denial {
        assertThat(RestRequest.checkBody("{\"\\u0065vent\": \"COMMENT\"}")).isEqualTo("{\"event\":\"COMMENT\"}");
    }

    @Test
    void aBodyOfCountlessTinyObjectsIsRefused() {
        assertThatThrownBy(() -> RestRequest.checkBody("{\"labels\": [" + "{},".repeat(20_000) + "{}]}"))
                .hasMessageContaining("10000 tokens");
    }

    @Test
    void anEmptyListOfPatternsRefusesEveryWrite() {
        var rules = new Rules(new Allowance.GitHub("https://github.com", "acme/app", "", List.of(), List.of(), "test"));

        assertThatThrownBy(() ->
                        RestRequest.parse("POST", "/repos/acme/app/issues").checkWrite(rules))
                .hasMessageContaining("can only read");
    }

    @Property(seed = "1", tries = 5000)
    void noRestRequestThatPassesLeavesItsRepository(
            @ForAll("methods") String method, @ForAll("repositories") String repository, @ForAll("paths") String path) {
        Statistics.collect(Invariants.ofRestRequest(method, "/repos" + repository + path));
        Statistics.coverage(checker -> checker.check(true).count(count -> count > 50));
    }

    @Property(seed = "1", tries = 3000)
    void noGitRequestThatPassesLeavesItsRepository(
            @ForAll("repositories") String repository, @ForAll("paths") String path) {
        Statistics.collect(Invariants.ofGitRequest("POST", repository + path + "/git-receive-pack"));
        Statistics.coverage(checker -> checker.check(true).count(count -> count > 50));
    }

    @Provide
    Arbitrary<String> methods() {
        return Arbitraries.of("GET", "GET", "POST", "PATCH", "PUT", "DELETE");
    }

    @Provide
    Arbitrary<String> repositories() {
        return Arbitraries.of(
                "/acme/app", "/Acme/APP", "/acme/lib", "/acme/app.git", "/acme/other", "/acme%2fapp", "/acme/..");
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of(
                        "/pulls",
                        "/issues",
                        "/contents",
                        "/1",
                        "/merge",
                        "/keys",
                        "/comments",
                        "/..",
                        "/.",
                        "/",
                        "%2f",
                        "%2F..",
                        "/%2e%2e",
                        "%5c..",
                        "%252f..",
                        ".git",
                        ".GIT",
                        "?",
                        "#",
                        ";")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }
}
