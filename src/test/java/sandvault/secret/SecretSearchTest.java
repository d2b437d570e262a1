package sandvault.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.config.SecretPattern;
import sandvault.policy.Glob;
import sandvault.policy.Rule;

class SecretSearchTest {
    private Path top;

    @BeforeEach
    void makeProject(@TempDir Path folder) throws IOException {
        top = Files.createDirectory(folder.toRealPath().resolve("app"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .env                        | A=b                                        | true
            apps/web/.env.local         | A=b                                        | true
            prod.env                    | A=b                                        | true
            .env~                       | A=b                                        | true
            tests/.env                  | A=b                                        | true
            .env.example                | A=b                                        | false
            .env.local.sample           | A=b                                        | false
            example.env                 | A=b                                        | false
            .env.d.ts                   | declare                                    | false
            .environment                | A=b                                        | false
            .env/bin/python             | a virtualenv                               | false
            node_modules/a/.env         | A=b                                        | false
            tls/server.pem              | -----BEGIN RSA PRIVATE KEY-----            | true
            tls/ca.pem                  | -----BEGIN CERTIFICATE-----                | false
            test/server.pem             | -----BEGIN RSA PRIVATE KEY-----            | false
            id_ed25519                  | -----BEGIN OPENSSH PRIVATE KEY-----        | true
            id_ed25519.pub              | ssh-ed25519 AAAA                           | false
            config/master.key           | 0123456789abcdef                           | true
            public.key                  | -----BEGIN PUBLIC KEY-----                 | false
            release.keystore            | binary                                     | true
            debug.keystore              | binary                                     | false
            service-account.json        | {"private_key": "-----BEGIN PRIVATE KEY"}  | true
            services.json               | {}                                         | false
            .npmrc                      | //registry.example/:_authToken=npm_a1b2c3  | true
            .npmrc                      | //registry.example/:_authToken=${NPM_AUTH} | false
            .npmrc                      | save-exact=true                            | false
            .envrc                      | export DB=postgres://u:hush@db/a           | true
            .envrc                      | use flake                                  | false
            .aws/credentials            | aws_secret_access_key = wJalr/K7MDENG      | true
            locales/credentials.json    | {"password": "Passwort"}                   | false
            client_secret.json          | {"client_secret": "GOCSPX-a1b2c3"}         | true
            terraform.tfstate.backup    | {}                                         | true
            src/secrets.ts              | token = "a1b2c3d4"                         | false
            """)
    void filesOfTheKnownKindsAreHidden(String name, String content, boolean expected) throws IOException {
        write(name, content);

        assertThat(hidden()).isEqualTo(expected ? List.of(name) : List.of());
    }

    @Test
    void theLastPatternThatMatchesDecides() throws IOException {
        for (String name : List.of(
                ".env",
                ".env.test",
                "a.db",
                "keep.db",
                "open/.env",
                "open/b.db",
                "data/x",
                "node_modules/p/c.db",
                "node_modules/q/own")) {
            write(name, "A=b");
        }

        assertThat(hidden("*.db", "data/", "!.env.test", "!keep.db", "!open/"))
                .containsExactly(".env", "a.db", "data", "open/b.db");
        assertThat(hidden("node_modules/q/own")).contains("node_modules/q/own");
    }

    @Test
    void aShareHidesOnlyWhatPatternsName() throws IOException {
        write(".env", "A=b");
        write(".git/HEAD", "ref");
        write(".own", "");

        assertThat(names(new SecretSearch(top, patterns(".[a-df-z]*"), Set.of()).run(false, List.of())))
                .containsExactly(".own");
    }

    @Test
    void theOtherNamesOfASecretAreHidden() throws IOException {
        Files.createSymbolicLink(top.resolve(".env"), Path.of("config/values"));
        write("config/values", "A=b");
        write("node_modules/other", "");
        Files.createLink(top.resolve("node_modules/copy"), top.resolve("config/values"));

        assertThat(hidden()).containsExactly("config/values", "node_modules/copy");
    }

    @Test
    void aRecordedFileIsHiddenUnlessItIsShown() throws IOException {
        write("keys/deploy", "key");
        List<Path> recorded = List.of(top.resolve("keys/deploy"), top.resolve("gone"));

        assertThat(names(new SecretSearch(top, List.of(), Set.of()).run(true, recorded)))
                .containsExactly("keys/deploy");
        assertThat(new SecretSearch(top, patterns("!keys/"), Set.of()).run(true, recorded))
                .isEmpty();
    }

    @Test
    void aFolderThatIsTooDeepToSearchIsHidden() throws IOException {
        write("d/".repeat(205) + ".env", "A=b");

        assertThat(hidden()).containsExactly("d/".repeat(200) + "d");
    }

    @Test
    void tooManyAreRefused() throws IOException {
        for (int i = 0; i <= Secrets.MAX_HIDDEN; i++) {
            write(i + ".env", "");
        }

        assertThatThrownBy(this::hidden).hasMessageContaining("up to 400 hidden paths");
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(top.resolve(name).getParent());
        Files.writeString(top.resolve(name), content);
    }

    private List<String> hidden(String... patterns) throws IOException {
        return names(new SecretSearch(top, patterns(patterns), Set.of()).run(true, List.of()));
    }

    /** Those that begin with ! show. */
    private static List<SecretPattern> patterns(String... texts) {
        return Stream.of(texts)
                .map(text -> new SecretPattern(new Glob(text.replace("!", "")), !text.startsWith("!"), "here"))
                .toList();
    }

    private List<String> names(List<Rule> rules) {
        return rules.stream()
                .map(rule -> top.relativize(rule.path()).toString())
                .toList();
    }
}
