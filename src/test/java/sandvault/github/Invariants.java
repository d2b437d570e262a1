package sandvault.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import graphql.language.Field;
import graphql.language.OperationDefinition;
import graphql.parser.Parser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Json;
import sandvault.policy.Allowance;

/**
 * What has to hold for any input to the parsers. The property tests and the fuzzer both check these. Each method returns whether the
 * request would have gone to the server, and each reads the input in its own, more lenient way, as a server might.
 */
final class Invariants {
    static final Rules RULES = new Rules(
            new Allowance.GitHub("https://github.com", "acme/app", "", List.of("acme/lib"), List.of("sv/*"), "test"));

    private static final Pattern FORBIDDEN_WRITE =
            Pattern.compile("(?i)merge|/git/|contents|secret|keys|hooks|actions|dispatch|update-branch");

    private Invariants() {}

    static boolean ofPush(byte[] body) throws IOException {
        Push push;
        try {
            push = Push.read(new ByteArrayInputStream(body));
        } catch (Denial refused) {
            return false;
        }
        Optional<List<String>> objections = push.objections(RULES);
        if (objections.isPresent()) {
            assertThat(new String(push.rejection(objections.get()), UTF_8))
                    .contains("SandVault: ")
                    .endsWith("0000");
            return false;
        }
        String text = new String(body, ISO_8859_1);
        for (int at = 0, length; (length = Integer.parseInt(text.substring(at, at + 4), 16)) != 0; at += length) {
            String[] words =
                    text.substring(at + 4, at + length).split("\0", -1)[0].split(" ", 3);
            if (!words[0].equals("shallow")) {
                assertThat(words[1]).doesNotMatch("0+");
                assertThat(words[2]).startsWith("refs/heads/sv/").doesNotContain("..", "//", " ", "\\", "/.");
            }
        }
        return true;
    }

    static boolean ofGitRequest(String method, String target) {
        try {
            GitRequest request = GitRequest.parse(method, target);
            String sent = request.targetFor(RULES.requireReadable(request.repository()));
            assertThat(resolved(sent))
                    .matches("/acme/(app|lib)(\\.git)?/(info/refs|git-(upload|receive)-pack|info/lfs/[a-z/]+)");
            assertThat(sent).matches("[!-~]+");
            return true;
        } catch (Denial refused) {
            return false;
        }
    }

    static boolean ofRestRequest(String method, String target) {
        try {
            RestRequest request = RestRequest.parse(method, target);
            boolean reads = RestRequest.onlyReads(method);
            String sent = reads ? request.checkRead(RULES) : request.checkWrite(RULES);
            assertThat(sent).matches("[!-~]+").doesNotContain("#");
            if (reads) {
                assertThat(resolved(sent))
                        .matches("(?s)/(user|meta|rate_limit)?|/repos/acme/(app|lib)(/.*)?")
                        .doesNotMatch(
                                "(?s)/repos/acme/\\w+/(keys|hooks|secret.*|environments|actions/(secrets|variables|runners))(/.*)?");
            } else {
                assertThat(resolved(sent))
                        .matches("/repos/acme/app/(pulls|issues)(/.*)?")
                        .doesNotContainPattern(FORBIDDEN_WRITE);
                assertThat(sent).doesNotContain("?");
            }
            return true;
        } catch (Denial refused) {
            return false;
        }
    }

    static boolean ofGraphQl(String json) {
        GraphQlRequest request;
        try {
            request = GraphQlRequest.parse(json);
            for (Mutation mutation : request.mutations()) {
                var _ = mutation.check();
            }
        } catch (Denial refused) {
            return false;
        }
        // The server gets the printed query, which has to mean what the parsed one did.
        String query = String.valueOf(Json.read(request.body()).orElseThrow().get("query"));
        List<OperationDefinition> operations = Parser.parse(query).getDefinitionsOfType(OperationDefinition.class);
        assertThat(operations).hasSize(1);
        if (operations.getFirst().getOperation() != OperationDefinition.Operation.QUERY) {
            assertThat(operations.getFirst().getSelectionSet().getSelections())
                    .map(selection -> ((Field) selection).getName())
                    .isEqualTo(request.mutations().stream().map(Mutation::name).toList())
                    .isSubsetOf(Mutation.TARGETS.keySet());
        }
        return true;
    }

    /** The path that a server arrives at if it decodes twice, takes a backslash for a slash, and follows dots. */
    private static String resolved(String target) {
        String path = target.replaceFirst("(?s)\\?.*", "");
        for (int round = 0; round < 2; round++) {
            path = Pattern.compile("%(\\p{XDigit}{2})")
                    .matcher(path)
                    .replaceAll(escape ->
                            Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        }
        var parts = new ArrayDeque<String>();
        for (String part : path.split("[/\\\\]", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return "/" + String.join("/", parts);
    }
}
