package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Json;

/** What sv says and proves of the network, with no traffic beyond its own probes. */
@EndToEnd
class NetworkPolicyIT {
    @AutoClose
    private static HostUser user;

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
        user.settings(
                "[network]\nallow = ['*.example.com', '@pypi', '127.0.0.1:7000']\nreach = [5432]\n[keys.openai]\nenv = 'KEY'");
    }

    @Test
    void thePolicyListsEachWayOutWithItsSourceInsideAndOutside() {
        assertThat(user.sv("policy", "--allow", "a.example:8443", "--publish", 3000)
                        .output())
                .containsPattern("reach +\\*\\.example\\.com .* +listed +\\S+config.toml:2")
                .containsPattern("reach +pypi.org files.pythonhosted.org +the preset @pypi")
                .containsPattern("reach +a.example:8443 +listed +--allow")
                .containsPattern("reach +127.0.0.1:5432 .*config.toml:3")
                .containsPattern("publish +127.0.0.1:3000 .*--publish")
                .containsPattern("key +https://api.openai.com/v1 .*OPENAI_API_KEY")
                .containsPattern("refuse +\\* ");
        assertThat(user.inside("sv policy; sv why --host www.example.com")
                        .env("KEY", "made-up")
                        .output())
                .containsPattern("reach +\\*\\.example\\.com .* +listed +the settings")
                .containsPattern("access +reach");
        assertThat(user.sv("policy", "--offline").output())
                .contains("the session is offline")
                .doesNotContain("example.com", "openai");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WWW.Example.com.           | reach | *.example.com
            https://www.example.com/a  | reach | config.toml:2
            www.example.com:22         | none  | --allow www.example.com:22
            evilexample.com            | none  | not on the allow-list
            api.anthropic.com          | none  | except in `sv claude`
            localhost:5432             | reach | config.toml:3
            [::1]:7000                 | reach | 127.0.0.1:7000
            127.0.0.1:6379             | none  | --reach 6379
            app.localhost:6379         | none  | --reach 6379
            app.localhost:5432         | reach | config.toml:3
            localhost:6379             | none  | not a server in the session
            """)
    void whyNamesTheRuleForAHost(String host, String access, String words) {
        String answer = user.sv("why", "--host", host, "--json").output();

        assertThat(Json.read(answer).orElseThrow())
                .containsEntry("access", access)
                .containsKeys("host", "rule", "reason");
        assertThat(answer).contains(words);
    }

    @ParameterizedTest
    @CsvSource({"--verbose, allowed", "--offline, denied"})
    void verifyTriesTheNetwork(String option, String listed) {
        assertThat(user.sv("verify", option).output())
                .containsPattern("ok +denied +denied +reach the host's loopback")
                .containsPattern("ok +denied +denied +exchange UDP")
                .containsPattern("ok +allowed +allowed +reach a port that is opened")
                .containsPattern("ok +" + listed + " +" + listed + " +reach a listed host")
                .containsPattern("ok +denied +denied +reach another host");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shell --allow https://example.com/ | Leave out the scheme
            shell --allow @nmp                 | none of @npm
            shell --allow *                    | *.name
            shell --allow a.example --offline  | contradict
            shell --reach 80                   | from 1024 to 65535
            shell --publish web                | not "web"
            shell --publish 5432               | both reached and published
            shell --allow                      | needs a HOST
            why --host a..example              | needs a name
            why /tmp --host example.com        | not both
            key set sk-Ant-SECRET              | goes on stdin
            key set anthropic                  | stdin is empty
            key show anthropic                 | sv key list
            """)
    void badInputIsRefusedWithItsCause(String words, String cause) {
        assertThat(user.sv((Object[]) words.split(" ", -1))
                        .run()
                        .assertRefused(cause)
                        .err())
                .doesNotContain("SECRET");
    }
}
