package sandvault.launch;

import java.io.IOException;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.session.SessionIds;
import sandvault.session.SessionRequest;
import sandvault.session.StandingPlan;
import sandvault.session.StartFolder;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsLoader;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.Vault;

/** A plain SSH login, which has no supervisor. It is planned when sshd asks which SSH keys may enter. */
public record PlainLogin(VaultContext context, SettingsLoader settings) {
    /** The login so gets the policy of this moment, even as the first thing after a reboot. */
    public void plan() throws IOException {
        Vault vault = context.vault();
        context.platform().health().remountAfterReboot(vault, context.copy(), (_, _) -> {});
        try {
            Optional<Installation> installation = Installation.read(vault);
            if (context.reasonToBuild().isPresent() || !new ProbeRecord(vault).covers(installation.orElseThrow())) {
                // sshd does not give us the user's variables.
                throw new Failure(
                        "the sandbox is not ready. Run `" + vault.explicitCommand("build") + "` on the host.");
            }
            VaultContext configured = settings.load(context);
            Launcher.refuseCapsThatWouldNotHold(configured, true);
            LaunchOptions options = LaunchOptions.ofLogin();
            SessionRequest request = options.request(new StartFolder(vault.workspace(), false), false);
            new StandingPlan(configured)
                    .leave(Planner.planLogin(Facts.gather(configured, options, request, SessionIds.create(), false)));
        } catch (Failure failure) {
            new StandingPlan(context).refuse(failure.text());
        }
    }
}
