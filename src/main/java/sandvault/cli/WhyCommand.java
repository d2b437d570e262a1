package sandvault.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Json;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;
import sandvault.verify.PathProbeResult;
import sandvault.verify.Verdict;

/** The policy gives the rule, and a real session says where links lead and what permissions leave of it. */
record WhyCommand(Invocation invocation) {
    int run() throws IOException {
        String given = invocation.line().onlyWord("`sv why` needs one path.");
        VaultContext context = invocation.context();
        Vault vault = context.vault();
        Path path = context.host().workingFolder().resolve(given);
        context.warnOfShares(invocation.console());
        Policy policy = context.policyInForce(invocation.isConfined());
        PathProbeResult probed = look(path);
        boolean onHost = !invocation.isInsideSession()
                && !vault.holds(vault.resolveOutside(probed.real()))
                && Files.exists(probed.real(), NOFOLLOW_LINKS);
        Verdict verdict =
                Verdict.of(probed, onHost, policy, vault, context.platform().confinementName());

        String rule =
                PolicyRow.word(verdict.rule().access()) + " " + verdict.rule().path();
        String source = verdict.rule().source().label();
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

    private PathProbeResult look(Path path) throws IOException {
        if (invocation.isInsideSession()) {
            return PathProbeResult.of(path);
        }
        Optional<String> reason = invocation.context().reasonToBuild();
        if (reason.isPresent()) {
            invocation
                    .console()
                    .notice(reason.get() + ", so this answer leaves Unix permissions and the sandbox's links out");
            return new PathProbeResult(
                    invocation.context().vault().resolveOutside(path),
                    Files.exists(path, NOFOLLOW_LINKS)
                            && !invocation
                                    .context()
                                    .policy(invocation.isConfined())
                                    .ruleFor(path.normalize())
                                    .access()
                                    .equals(Access.PRIVATE),
                    Access.WRITE);
        }
        new Setup(invocation).ensure();
        return PathProbeResult.parse(new HelperSession(invocation).tryOut(List.of("look", path.toString())));
    }

    /** A link in a hidden folder is hidden too, though what it leads to may not be. */
    private Optional<String> otherName(Path path, Verdict verdict, Policy policy) throws IOException {
        if (invocation.isInsideSession()
                || verdict.access() != Access.NONE
                || verdict.rule().access().showsHostFiles()) {
            return Optional.empty();
        }
        Path real = invocation.context().vault().resolveOutside(path);
        return policy.shows(real) && !policy.shows(path.normalize())
                ? Optional.of("On the host this is a link to " + real + ". A session has to use that name.")
                : Optional.empty();
    }
}
