package sandvault.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.container.ContainerFeature;
import sandvault.github.GitHubFeature;
import sandvault.launch.GitHubAccess;
import sandvault.launch.HelperSession;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.plan.Feature;
import sandvault.session.VaultContext;
import sandvault.verify.Probe.Outcome;
import sandvault.verify.Verifier;

record VerifyCommand(Invocation invocation) {
    private static final int MAX_NAMED = 3;

    int run() throws IOException {
        invocation.context().warnOfShares(invocation.console());
        // Without the build's own probes, whose failure would keep the table from being shown.
        invocation.setup().ensureUnproved();
        List<Outcome> outcomes = outcomes();
        invocation.report(
                () -> table(outcomes),
                () -> outcomes.stream().map(VerifyCommand::object).toList());
        long broken = outcomes.stream().filter(outcome -> !outcome.asPromised()).count();
        if (broken > 0) {
            throw new Failure(
                    invocation.isConfined()
                            ? broken + " of " + outcomes.size() + " promises do not hold. Run `"
                                    + invocation.context().vault().command("build --rebuild")
                                    + "`. If they still fail, do not trust the sandbox on this machine."
                            : "-x gives up " + broken + " of " + outcomes.size() + " promises");
        }
        return 0;
    }

    List<Outcome> outcomes() throws IOException {
        VaultContext context = invocation.context();
        Optional<GitHubFeature> github = GitHubAccess.here(context.policy(true), context);
        Optional<String> containers = new TypedOptions(invocation.line()).containers(context.settings());
        List<Feature> container =
                containers.isPresent() ? List.of(ContainerFeature.inPrivilegedContainer(context)) : List.of();
        return new Verifier(context, invocation.console())
                .everything(
                        invocation.isConfined(),
                        containers,
                        github.map(GitHubFeature::allowed),
                        (session, network) -> HelperSession.withQuietNetwork(session, network, github)
                                .with(container, List.of()));
    }

    String table(List<Outcome> outcomes) {
        var table = new Table("RESULT", "PROMISED", "FOUND", "A SESSION TRIES TO");
        for (Outcome outcome : outcomes) {
            List<String> places = outcome.brokenAt().stream()
                    .filter(place ->
                            place.startsWith("/") && outcome.probe().attempts().size() > 1)
                    .toList();
            table.add(
                    outcome.asPromised() ? "ok" : invocation.isConfined() ? "FAILED" : "GIVEN UP",
                    word(outcome.probe().allowed()),
                    word(outcome.worked()),
                    outcome.probe().claim() + (places.isEmpty() ? "" : " (at " + Text.some(places, MAX_NAMED) + ")"));
        }
        return table.toString();
    }

    private static Object object(Outcome outcome) {
        return Json.object(
                "claim",
                outcome.probe().claim(),
                "promised",
                word(outcome.probe().allowed()),
                "found",
                word(outcome.worked()),
                "ok",
                outcome.asPromised(),
                "broken_at",
                outcome.brokenAt());
    }

    private static String word(boolean allowed) {
        return allowed ? "allowed" : "denied";
    }
}
