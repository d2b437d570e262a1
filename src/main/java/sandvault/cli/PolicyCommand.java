package sandvault.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.agent.Logins;
import sandvault.config.AgentSummary;
import sandvault.os.Image;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.platform.Confinement;
import sandvault.platform.Platform;
import sandvault.platform.detect.Platforms;
import sandvault.policy.Policy;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;

record PolicyCommand(Invocation invocation, Viewpoint viewpoint) {
    private static final int WIDTH = 44;

    int run() throws IOException {
        List<String> named = invocation.line().operands();
        Optional<AgentSummary> agent =
                named.isEmpty() ? Optional.empty() : Optional.of(invocation.agentNamed(named.getFirst()));
        VaultContext here = invocation.context();
        Optional<Platform> other = invocation
                .line()
                .value(Option.PLATFORM)
                .map(Platforms::named)
                .filter(platform -> !platform.name().equals(here.platform().name()));
        if (other.isEmpty()) {
            show(here, viewpoint.policy(agent), true);
            return 0;
        }
        VaultContext there = VaultContext.of(
                        other.get(), here.host(), Image.running(), here.vault().name())
                .with(here.settings());
        show(
                there,
                new Invocation(invocation.line(), there, invocation.console())
                        .launcher(agent)
                        .preview()
                        .policy(),
                false);
        return 0;
    }

    private void show(VaultContext context, Policy policy, boolean isThisSystem) throws IOException {
        if (invocation.line().has(Option.NATIVE)) {
            String text = nativeForm(context, policy);
            invocation.report(() -> text, () -> Map.of("native", text));
            return;
        }
        List<PolicyRow> rows = Stream.concat(
                        PolicyRow.all(policy, context.settings()).stream(),
                        isThisSystem ? logins(context).stream() : Stream.empty())
                .map(row -> new PolicyRow(row.access(), row.targets(), row.reason(), viewpoint.shown(row.source())))
                .toList();
        invocation.report(() -> table(rows), () -> objects(rows));
    }

    /** The sandbox's answer only chooses among the known places, so none of its text is shown. */
    private List<PolicyRow> logins(VaultContext context) throws IOException {
        List<Logins.Place> places = Logins.places(context.agents().all());
        List<String> found =
                viewpoint.logins(places.stream().map(Logins.Place::entry).toList());
        return places.stream()
                .filter(place -> found.contains(place.entry()))
                .map(place -> new PolicyRow(
                        "login",
                        List.of(context.vault().home().resolve(place.file()).toString()),
                        "every session can read this login of " + place.program(),
                        "the account's home"))
                .distinct()
                .toList();
    }

    static String nativeForm(VaultContext context, Policy policy) throws IOException {
        Confinement confinement = context.platform().confinement();
        return confinement.describe(
                policy,
                context.vault(),
                context.copy(),
                confinement.temporaryFolder(context.vault(), policy, SessionIds.NONE));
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
