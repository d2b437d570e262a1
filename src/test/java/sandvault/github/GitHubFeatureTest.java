package sandvault.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.config.GitHubSettings;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Rule;
import sandvault.policy.Source;

class GitHubFeatureTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                 | https://github.com/Acme/App.git           | Acme/App      | https://github.com/
            ``                                 | https://me:secret@GitHub.com/acme/app/    | acme/app      | https://GitHub.com/
            ``                                 | https://me@github.com/acme/app            | acme/app      | https://me@github.com/
            ``                                 | https://ghp_012345678901234567890123456789012345@github.com/acme/app | acme/app | https://github.com/
            ``                                 | git@github.com:acme/app.git               | acme/app      | git@github.com:
            ``                                 | org-12@github.com:/acme/app               | acme/app      | org-12@github.com:/
            ``                                 | ssh://git@ssh.github.com:443/acme/app.git | acme/app      | ssh://git@ssh.github.com:443/
            ``                                 | github.com/acme/app                       | acme/app      | github.com/
            origin = 'acme/app'                | git@github-work:acme/app.git              | acme/app      | git@github-work:
            url = 'https://git.test:8443/code' | https://git.test:8443/code/a/b/c.git      | a/b/c         | https://git.test:8443/code/
            url = 'https://git.test:8443/code' | ssh://git@git.test:2222/a/b.git           | a/b           | ssh://git@git.test:2222/
            """)
    void theOriginIsFoundInAnySpelling(String settings, String remote, String name, String prefix) throws IOException {
        Allowance.GitHub allowed =
                GitHubFeature.allowance(read(settings), Optional.of(remote)).orElseThrow();

        assertThat(allowed.origin()).isEqualTo(name);
        assertThat(allowed.originPrefix()).isEqualTo(prefix);
        assertThat(PolicyText.parse(PolicyText.of(
                                new Policy(List.of(new Rule(Path.of("/"), Access.READ, "all", Source.BUILT_IN)), false)
                                        .with(allowed)))
                        .gitHub())
                .contains(allowed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://gitlab.com/acme/app",
                "https://github.com.evil.test/acme/app",
                "https://github.com:8443/acme/app",
                "https://github.com@evil.test/acme/app",
                "https://github.com/acme/../app",
                "/srv/github.com/acme/app",
                "made 2026 as 12",
                ""
            })
    void anotherRemoteGivesNoAccess(String remote) throws IOException {
        assertThat(GitHubFeature.allowance(read(""), Optional.of(remote))).isEmpty();
        assertThat(GitHubFeature.allowance(read("repositories = ['acme/lib']"), Optional.of(remote))
                        .orElseThrow()
                        .allowsWrites())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"env = 'TOKEN'\n[vaults.work.github]", "[projects.'/app'.github]"})
    void anotherServerDoesNotInheritTheToken(String table) throws IOException {
        assertThat(read(table + "\nurl = 'https://git.test'\nenv = 'OTHER'").url())
                .hasHost("github.com");
        assertThatThrownBy(() -> read(table + "\nurl = 'https://git.test'"))
                .hasMessageContaining("needs an env or a command");
    }

    @Test
    void itCanBeSwitchedOff() throws IOException {
        assertThat(GitHubFeature.allowance(read("enabled = false"), Optional.of("git@github.com:acme/app")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                    | https://api.github.com      | https://api.github.com/graphql
            url = 'https://Git.Corp.test/'                        | https://git.corp.test/api/v3 | https://git.corp.test/api/graphql
            url = 'https://acme.ghe.com'                          | https://api.acme.ghe.com    | https://api.acme.ghe.com/graphql
            api_url = 'https://api.test/v'                        | https://api.test/v          | https://api.test/v/graphql
            """)
    void theApisAddressFollowsFromTheServers(String text, URI api, URI graphQl) throws IOException {
        assertThat(read(text).apiUrl()).isEqualTo(api);
        assertThat(read(text).graphQlUrl()).isEqualTo(graphQl);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "push = ['a/*/*']",
                "push = ['a b']",
                "push = ['']",
                "push = 'sv/*'",
                "repositories = ['https://github.com/a/b']",
                "repositories = ['a/b.git']",
                "origin = '../b'",
                "url = 'github.com'",
                "url = 'https://me@github.com'",
                "url = 'https://a_b:x'",
                "token = 'x'"
            })
    void aBadSettingIsNamedWithItsLine(String text) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("config.toml:2: github." + text.split(" ", 2)[0]);
    }

    private GitHubSettings read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("config.toml"), "[github]\n" + text);
        return Settings.read(file, "default", new Image(Path.of("src/main/resources")), Set.of())
                .github()
                .orElseThrow();
    }
}
