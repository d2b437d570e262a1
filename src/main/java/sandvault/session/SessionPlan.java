package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.plan.EntryStep;
import sandvault.plan.Launch;
import sandvault.plan.PlanFormat;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.platform.Confinement;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;

/** Turns a launch into the text that the entry script and {@code guest/session.sh} read. */
public final class SessionPlan {
    private SessionPlan() {}

    public static String text(VaultContext context, Launch launch, boolean overSsh, List<EntryStep> first)
            throws IOException {
        Confinement confinement = context.platform().confinement();
        Policy policy = launch.policy();
        Path temporaryFolder = launch.places().temporaryFolder();
        var entry = new ArrayList<>(first);
        entry.addAll(confinement.entrySteps(policy, context.vault(), context.copy(), temporaryFolder, overSsh));
        var inside = new ArrayList<SessionStep>();
        if (policy.limits().processes() > 0) {
            inside.add(new SessionStep.LimitProcesses(policy.limits().processes()));
        }
        inside.addAll(confinement.checks(policy, context.vault()));
        inside.addAll(
                launch.withFile(SessionVariables.POLICY, temporaryFolder.resolve(".sv-policy"), PolicyText.of(policy))
                        .stepsToStart());
        return PlanFormat.text(entry, inside);
    }
}
