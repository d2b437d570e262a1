package sandvault.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PushTest {
    static final String NONE = "0".repeat(40);
    static final String A = "a".repeat(40);
    static final String B = "b".repeat(40);

    @Test
    void theCommandsAreReadAndThePackIsLeft() throws IOException {
        var input = stream(packets(
                        "shallow " + A + "\n",
                        NONE + " " + B + " refs/heads/sv/one\0 report-status-v2 agent=git/2",
                        A + " " + B + " refs/heads/sv/tw\u00f6/x\n")
                + "PACK");

        Push push = Push.read(input);

        assertThat(push.commands())
                .map(Push.Command::ref)
                .containsExactly("refs/heads/sv/one", "refs/heads/sv/tw\u00f6/x");
        assertThat(push.objections(Invariants.RULES)).isEmpty();
        assertThat(input).hasContent("PACK");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "refs/heads/main",
                "refs/heads/sv",
                "refs/heads/sv/",
                "refs/heads/SV/a",
                "refs/heads/svx/a",
                "refs/tags/sv/a",
                "sv/a",
                "HEAD",
                "refs/heads/sv/../main",
                "refs/heads/sv//a",
                "refs/heads/sv/.a",
                "refs/heads/sv/a.lock",
                "refs/heads/sv/a\\b",
                "refs/heads/sv/$(id)",
                "refs/heads/sv/a@{1}",
                "refs/heads/sv/\u202ea"
            })
    void aRefOutsideThePatternsStopsTheWholePush(String ref) throws IOException {
        Push push = Push.read(stream(packets(A + " " + B + " refs/heads/sv/fine", A + " " + B + " " + ref)));

        assertThat(push.objections(Invariants.RULES).orElseThrow())
                .hasSize(2)
                .first()
                .isEqualTo("another ref of this push was refused");
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 64})
    void aDeletionIsRefusedWithEitherHash(int digits) throws IOException {
        Push push = Push.read(stream(packets("a".repeat(digits) + " " + "0".repeat(digits) + " refs/heads/sv/a")));

        assertThat(push.objections(Invariants.RULES)).contains(List.of("a session cannot delete a ref"));
    }

    @Test
    void pushOptionsAreRefusedInTheSideBandThatGitAskedFor() throws IOException {
        Push push = Push.read(stream(packets(A + " " + B + " refs/heads/sv/a\0 side-band-64k push-options")));

        assertThat(new String(push.rejection(push.objections(Invariants.RULES).orElseThrow()), UTF_8))
                .isEqualTo(
                        "0013|000eunpack ok\n004f|004ang refs/heads/sv/a SandVault: a session cannot push with push-options\n0009|00000000"
                                .replace('|', '\1'));
    }

    static List<String> malformed() {
        String command = A + " " + B + " refs/heads/sv/a";
        return List.of(
                "",
                "000",
                "0001",
                "0004",
                "00zz",
                "-001",
                "0000PACK",
                "\37\u008b",
                packets(command).substring(0, 50),
                packets(command).replaceFirst("0000$", ""),
                packets("push-cert\0report-status"),
                packets(command, command + "\0push-options"),
                packets(command, "shallow " + A),
                packets(command + "\n" + command),
                packets(command + " refs/heads/main"),
                packets(A + " " + "0".repeat(64) + " refs/heads/sv/a"),
                packets(command.toUpperCase(Locale.ROOT)));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void whatCannotBeParsedIsRefused(String body) {
        assertThatThrownBy(() -> Push.read(stream(body)))
                .isInstanceOf(Denial.class)
                .hasMessageContaining("malformed");
    }

    @Test
    void anEndlessListIsRefusedAtTheLimit() {
        var input = stream(packets(Collections.nCopies(100_000, "shallow " + A).toArray(String[]::new)));
        int all = input.available();

        assertThatThrownBy(() -> Push.read(input)).hasMessageContaining("limit");
        assertThat(all - input.available()).isLessThanOrEqualTo(Push.MAX_BYTES + 4);
    }

    @ParameterizedTest
    @CsvSource({
        "sv/*, refs/heads/sv/a/b, true",
        "main, refs/heads/main, true",
        "main, refs/heads/main2, false",
        "*, refs/tags/v1, false",
        "refs/tags/v*, refs/tags/v1, true",
        "*-wip, refs/heads/a-wip, true",
        "a*a, refs/heads/a, false"
    })
    void aPatternNamesBranchesUnlessItStartsWithRefs(String pattern, String ref, boolean matches) {
        assertThat(Rules.matches(pattern, ref)).isEqualTo(matches);
    }

    @Property(seed = "1", tries = 3000)
    void noPushThatPassesLeavesThePatterns(@ForAll("pushes") String body) throws IOException {
        Statistics.collect(Invariants.ofPush(body.getBytes(UTF_8)));
        Statistics.coverage(checker -> checker.check(true).count(count -> count > 30));
    }

    @Provide
    Arbitrary<String> pushes() {
        Arbitrary<String> ids = Arbitraries.of(A, A, B, B, NONE, "0".repeat(64));
        Arbitrary<String> refs = Arbitraries.of(
                        "a", "a", "b", "main", "/", "..", ".", "%2f", " ", "\n", "\0", "SV", ".git", "\\")
                .list()
                .ofMaxSize(3)
                .map(parts -> String.join("", parts));
        return Combinators.combine(
                        ids,
                        ids,
                        Arbitraries.of("refs/heads/sv/", "refs/heads/sv/", "refs/heads/", "refs/heads/Sv/"),
                        refs)
                .as((from, to, start, rest) -> from + " " + to + " " + start + rest)
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(lines -> packets(lines.toArray(String[]::new)));
    }

    static String packets(String... lines) {
        return Stream.of(lines)
                        .map(line -> "%04x%s".formatted(line.getBytes(UTF_8).length + 4, line))
                        .collect(Collectors.joining())
                + "0000";
    }

    private static ByteArrayInputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
