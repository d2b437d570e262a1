package sandvault.launch;

import java.io.IOException;
import java.util.Optional;
import sandvault.container.Ownership;
import sandvault.os.Failure;
import sandvault.os.Prompter;
import sandvault.policy.ContainerRules;
import sandvault.session.RunningSessions;
import sandvault.session.VaultContext;

/**
 * Asks before a session with containers runs beside one that can write to a folder with a protected path. Landlock, which keeps
 * other sessions from using one another's folders, would forbid the mounts that containers are made of.
 */
record ContainerNeighbours(VaultContext context, LaunchOptions options, Prompter prompter) {
    void ensureConsent() throws IOException {
        Optional<String> risk = options.containers().isPresent() ? riskToOther() : riskToOwn();
        if (risk.isEmpty()) {
            return;
        }
        prompter.notice(
                "warning: " + risk.get() + ". If both were hostile, together they could replace a .git or uncover a "
                        + "hidden file there. There is no such risk if both sessions are in tasks of a project, or in different vaults.");
        if (options.assumeYes()) {
            return;
        }
        if (!prompter.readsTerminal()) {
            throw new Failure("nothing ran. Wait for that session, or accept the risk with --yes.");
        }
        if (!prompter.confirm("Start it all the same?")) {
            throw new Failure("nothing ran");
        }
    }

    private Optional<String> riskToOther() throws IOException {
        return new RunningSessions(context)
                .firstWhosePolicy(ContainerRules::hasProtectedPathInWritableTree)
                .map(id -> "this session has containers, and session " + id + " can write to a project or share");
    }

    private Optional<String> riskToOwn() throws IOException {
        if (!Ownership.isPending(context.host())) {
            return Optional.empty();
        }
        Optional<String> other = new RunningSessions(context)
                .firstWhosePolicy(policy -> policy.containers().isPresent());
        return other.isPresent() && ContainerRules.hasProtectedPathInWritableTree(context.policy(options.confined()))
                ? Optional.of(
                        "session " + other.get() + " has containers, and this one can write to a project or share")
                : Optional.empty();
    }
}
