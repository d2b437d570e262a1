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
import sandvault.session.VaultContext;

record PolicyCommand(Invocation invocation) {
    private static final String ANY_SESSION = "00000000";
    private static final int WIDTH = 44;

    int run() throws IOException {
        VaultContext context = invocation.context();
        Optional<Platform> other = invocation
                .line()
                .value(Option.PLATFORM)
                .map(Platform::named)
                .filter(named ->
                        named.getClass() != invocation.context().platform().getClass());
        if (other.isPresent()) {
            context = VaultContext.of(
                            other.get(),
                            context.host(),
                            Image.running(),
                            context.vault().name())
                    .with(context.settings());
        } else {
            context.warnOfShares(invocation.console());
        }
        Policy policy = other.isPresent()
                ? context.policy(invocation.isConfined())
                : context.policyInForce(invocation.isConfined());
        if (invocation.line().wantsBrowser()
                && !invocation.line().has(Option.LIGHTPANDA)
                && !invocation.isInsideSession()) {
            policy = context.platform().withBrowser(policy);
        }
        if (invocation.line().has(Option.NATIVE)) {
            String text = nativeForm(context, policy);
            invocation.report(() -> text, () -> Map.of("native", text));
        } else {
            List<PolicyRow> rows = PolicyRow.all(policy, context.settings()).stream()
                    // The launchers' socket gives access to no file, and its path differs in every session.
                    .filter(row -> !row.reason().equals(AgentStarts.REASON))
                    .map(row ->
                            new PolicyRow(row.access(), row.targets(), row.reason(), invocation.shown(row.source())))
                    .toList();
            invocation.report(() -> table(rows), () -> objects(rows));
        }
        return 0;
    }

    static String nativeForm(VaultContext context, Policy policy) throws IOException {
        Platform platform = context.platform();
        boolean ofASession = policy.rules().stream().anyMatch(AgentStarts::isItsRule);
        return platform.describe(
                ofASession ? policy : policy.with(List.of(AgentStarts.rule(context.vault(), ANY_SESSION))),
                context.vault(),
                context.copy(),
                platform.temporaryFolder(context.vault(), policy, ANY_SESSION));
    }

    private static String table(List<PolicyRow> rows) {
        var table = new Table("ACCESS", "WHAT", "WHY", "SOURCE");
        for (PolicyRow row : rows) {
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

    private static List<Object> objects(List<PolicyRow> rows) {
        var objects = new ArrayList<Object>();
        for (PolicyRow row : rows) {
            for (String target : row.targets()) {
                objects.add(Json.object(
                        "access", row.access(), "target", target, "reason", row.reason(), "source", row.source()));
            }
        }
        return objects;
    }
}
