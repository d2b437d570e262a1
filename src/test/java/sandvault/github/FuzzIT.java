package sandvault.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Disk;
import sandvault.os.OtherJvm;

/** A coverage-guided run of Jazzer, with a fixed seed. SV_FUZZ_RUNS and SV_FUZZ_SEED make it a longer or another one. */
class FuzzIT {
    private static final List<String> SEEDS = List.of(
            "P"
                    + PushTest.packets(
                            "shallow " + PushTest.A,
                            PushTest.A + " " + PushTest.B + " refs/heads/sv/a\0 report-status side-band-64k")
                    + "PACK",
            "P"
                    + PushTest.packets(
                            PushTest.A + " " + PushTest.B + " refs/heads/sv/a",
                            PushTest.A + " " + PushTest.NONE + " refs/heads/main\n"),
            "GGET /Acme/App.git/info/refs?service=git-receive-pack",
            "GGET /acme/lib.git/info/lfs/locks?path=a%2fb",
            "GPOST /acme/app/../other.git/git-upload-pack",
            "RGET /repos/acme/app/contents/a%2f..%2fb?ref=main",
            "RGET /repos/acme/lib/actions/runs/1/logs",
            "RPATCH /repos/ACME/app/issues/comments/12",
            "RPUT /repos/acme/app/pulls/1/merge",
            "Qmutation M($v: UpdateIssueInput!) { a: updateIssue(input: $v) { ...F } } fragment F on X { id }",
            "Qmutation { addComment(input: {subjectId: \"I\", body: \"\"\"a \\\"\"\" b\"\"\"}) { id } mergePullRequest(input: {}) { id } }",
            "Q{ repository(owner: \"a\\u0041\") @include(if: true) { id } } # mutation",
            "J{\"query\": \"mutation($i: I) { closeIssue(input: $i) { id } }\", \"variables\": {\"i\": {\"issueId\": \"I\"}}}",
            "L{\"operation\": \"download\", \"objects\": [{\"oid\": \"a\", \"size\": 1}]}");

    @Test
    void noInputBreaksAParserOrPassesItsRules(@TempDir Path folder) throws IOException, InterruptedException {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        for (String seed : SEEDS) {
            Files.writeString(corpus.resolve("seed-" + SEEDS.indexOf(seed)), seed);
        }
        Path words = Files.writeString(
                folder.resolve("words"),
                Stream.of(
                                "..",
                                "%2f",
                                "%2F",
                                "%2e",
                                "%25",
                                "%5c",
                                ".git",
                                "//",
                                "/merge",
                                "/keys",
                                "refs/heads/",
                                "mutation",
                                "0000")
                        .map(word -> "\"" + word + "\"\n")
                        .collect(Collectors.joining()));
        String runs = System.getenv().getOrDefault("SV_FUZZ_RUNS", "100000");
        Path log = folder.resolve("log");

        int status = OtherJvm.running(
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTarget.class.getName(),
                        "--instrumentation_includes=sandvault.github.**:sandvault.config.GitHubSettings:graphql.parser.*:graphql.language.AstPrinter",
                        "-seed=" + System.getenv().getOrDefault("SV_FUZZ_SEED", "1"),
                        "-runs=" + runs,
                        "-max_len=600",
                        "-dict=" + words,
                        corpus.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        String output = new String(Files.readAllBytes(log), UTF_8);
        assertThat(status)
                .as(output.substring(Math.max(0, output.length() - 8000)))
                .isZero();
        assertThat(output).contains("Instrumented sandvault.github.Push", "Done " + runs + " runs");
        // It keeps only inputs that reached new code.
        assertThat(Disk.list(corpus)).hasSizeGreaterThan(10 * SEEDS.size());
    }
}
