package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;
import sandvault.verify.PathProbeResult;
import sandvault.verify.Verdict;

/** The policy gives the rule, and a real session says where symlinks lead and what permissions leave of it. */
record WhyCommand(Invocation invocation, Viewpoint viewpoint) {
    int run() throws IOException {
        if (invocation.line().has(Option.HOST)) {
            return new WhyHostCommand(invocation, viewpoint).run();
        }
        String given = invocation.line().onlyWord("`sv why` needs one path.");
        VaultContext context = invocation.context();
        Vault vault = context.vault();
        Path path = context.host().workingFolder().resolve(given);
        Policy policy = viewpoint.policy(Optional.empty());
        PathProbeResult probed = viewpoint.probe(path);
        boolean onHost = viewpoint.existsOnHost(probed.real());
        Verdict verdict = Verdict.of(
                probed, onHost, policy, vault, context.platform().confinement().name());

        String rule =
                PolicyRow.word(verdict.rule().access()) + " " + verdict.rule().path();
        String source = viewpoint.shown(verdict.rule().origin());
        String change = otherName(path, verdict, policy).orElse(verdict.change());
        String reason = verdict.reason()
                + (policy.watched().contains(probed.real())
                        ? ". The host's git uses it, so a change draws a warning after the session"
                        : "");
        String access = PolicyRow.word(verdict.access());
        Path shown = path.toString().contains("..") ? path : path.normalize();
        invocation.report(
                () -> {
                    var table = new Table("access", access);
                    table.add("path", shown + (shown.equals(probed.real()) ? "" : " -> " + probed.real()));
                    table.add("rule", rule + " (" + source + ")");
                    table.add("reason", reason);
                    table.add("layer", verdict.layer());
                    table.add("change", change);
                    return table.toString();
                },
                () -> Json.object(
                        "path",
                        shown.toString(),
                        "access",
                        access,
                        "rule",
                        rule,
                        "reason",
                        reason,
                        "resolved",
                        probed.real().toString(),
                        "source",
                        source,
                        "layer",
                        verdict.layer(),
                        "change",
                        change));
        return 0;
    }

    /** A symlink in a hidden folder is hidden too, though what it leads to may not be. */
    private Optional<String> otherName(Path path, Verdict verdict, Policy policy) throws IOException {
        if (verdict.access() != Access.NONE || verdict.rule().access().showsHostFiles()) {
            return Optional.empty();
        }
        Path real = viewpoint.resolvedOnHost(path);
        return policy.shows(real) && !policy.shows(path.normalize())
                ? Optional.of("On the host this is a symlink to " + real + ". A session has to use that name.")
                : Optional.empty();
    }
}
