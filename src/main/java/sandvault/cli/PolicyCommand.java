package sandvault.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.agent.AgentStarts;
import sandvault.os.Image;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.platform.Platform;
import sandvault.policy.Policy;
import sandvault.session.Sandbox;

record PolicyCommand(Call call) {
    private static final String ANY_SESSION = "00000000";
    private static final int WIDTH = 44;

    int run() throws IOException {
        Sandbox sandbox = call.sandbox();
        Optional<Platform> other = call.line()
                .value(Option.PLATFORM)
                .map(Platform::named)
                .filter(named -> named.getClass() != call.sandbox().platform().getClass());
        if (other.isPresent()) {
            sandbox = Sandbox.of(
                            other.get(),
                            sandbox.host(),
                            Image.running(),
                            sandbox.vault().name())
                    .with(sandbox.settings());
        } else {
            sandbox.warnOfShares(call.console());
        }
        Policy policy =
                other.isPresent() ? sandbox.policy(call.isConfined()) : sandbox.policyInForce(call.isConfined());
        if (call.line().wantsBrowser() && !call.line().has(Option.LIGHTPANDA) && !call.isInsideSession()) {
            policy = sandbox.platform().withBrowser(policy);
        }
        if (call.line().has(Option.NATIVE)) {
            String text = nativeForm(sandbox, policy);
            call.report(() -> text, () -> Map.of("native", text));
        } else {
            List<Statement> rows = Statement.all(policy, sandbox.settings()).stream()
                    // The launchers' socket gives access to no file, and its path differs in every session.
                    .filter(row -> !row.reason().equals(AgentStarts.REASON))
                    .map(row -> new Statement(row.access(), row.targets(), row.reason(), call.shown(row.source())))
                    .toList();
            call.report(() -> table(rows), () -> objects(rows));
        }
        return 0;
    }

    static String nativeForm(Sandbox sandbox, Policy policy) throws IOException {
        Platform platform = sandbox.platform();
        boolean ofASession = policy.rules().stream().anyMatch(AgentStarts::isItsRule);
        return platform.describe(
                ofASession ? policy : policy.with(List.of(AgentStarts.rule(sandbox.vault(), ANY_SESSION))),
                sandbox.vault(),
                sandbox.copy(),
                platform.temporaryFolder(sandbox.vault(), policy, ANY_SESSION));
    }

    private static String table(List<Statement> rows) {
        var table = new Table("ACCESS", "WHAT", "WHY", "SOURCE");
        for (Statement row : rows) {
            var lines = new ArrayList<String>();
            for (String target : row.targets()) {
                String word = target.contains(" ") ? Text.shellWord(target) : target;
                boolean fits = !lines.isEmpty()
                        && !row.access().equals("write")
                        && lines.getLast().length() + word.length() < WIDTH;
                lines.add(fits ? lines.removeLast() + " " + word : word);
            }
            table.add(row.access(), lines.getFirst(), row.reason(), row.source());
            lines.stream().skip(1).forEach(line -> table.add(row.access(), line, "", row.source()));
        }
        return table + "The longest path that matches decides. Unix permissions apply on top.\n";
    }

    private static List<Object> objects(List<Statement> rows) {
        var objects = new ArrayList<Object>();
        for (Statement row : rows) {
            for (String target : row.targets()) {
                objects.add(Json.object(
                        "access", row.access(), "target", target, "reason", row.reason(), "source", row.source()));
            }
        }
        return objects;
    }
}
