package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Text;
import sandvault.plan.EntryStep;
import sandvault.plan.Launch;
import sandvault.plan.PlanFormat;
import sandvault.policy.PolicyText;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/**
 * The plan for plain SSH logins, which have no supervisor. It begins with an id, in whose place each login puts its own.
 * The entry script then makes the login's session directory from what the plan says.
 */
public record StandingPlan(VaultContext context) {
    public void leave(Launch launch) throws IOException {
        Vault vault = context.vault();
        String id = launch.places().id();
        Disk.chmod(Files.createDirectories(SessionDirectory.logins(vault)), 0777);
        var describe = new EntryStep.DescribeLogin(
                SessionDescription.of(id, Optional.empty(), true, vault, context.copy())
                        .text(),
                PolicyText.of(launch.policy()));
        write(id, SessionPlan.text(context, launch, true, List.of(describe)));
    }

    /** Has every login fail with that reason. */
    public void refuse(String reason) throws IOException {
        write(SessionIds.create(), PlanFormat.text(List.of(new EntryStep.Refuse(Text.printable(reason))), List.of()));
    }

    private void write(String id, String plan) throws IOException {
        Disk.replace(context.vault().sessions().resolve("standing"), id + '\0' + plan, 0640);
    }
}
