package sandvault.home;

import java.util.List;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.repository.ConfigText;
import sandvault.vault.Vault;

/** Gives a session the user's dotfiles, hooks and git identity. guest/home.sh and guest/dotfiles.sh do the work. */
public record UserSetup(Vault vault, String gitIdentity) implements Feature {
    private static final String LATER_SHELLS = """
            # Gives shells that start later in a session, as in tmux, its PATH and your dotfiles.
            if [ -n "${SV_GUEST-}" ]; then sv_file=NAME; . "$SV_GUEST/later-shell.sh"; fi
            """;

    @Override
    public Launch addTo(Launch base) {
        Launch launch = base.with(new SessionStep.ReadDotfiles());
        for (String name : List.of(".zshrc", ".zprofile", ".bashrc", ".profile")) {
            launch = launch.with(
                    new SessionStep.WriteFileIfMissing(vault.home().resolve(name), LATER_SHELLS.replace("NAME", name)));
        }
        String safeDirectory = "[safe]\n\tdirectory = " + ConfigText.quoted(vault.workspace() + "/*") + "\n";
        return launch.with(new SessionStep.SetUpHome(safeDirectory, gitIdentity));
    }
}
