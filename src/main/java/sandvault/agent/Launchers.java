package sandvault.agent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/**
 * Makes each agent a command inside. Built-in ones have a launcher in the image, and those of the settings get one for
 * the session.
 *
 * @param started the agent that the session's arguments are for
 */
public record Launchers(Optional<Agent> started, boolean installInside, boolean noBuild) implements Extension {
    static final String INSTALL_INSIDE = "SV_NATIVE_INSTALL";
    static final String NO_INSTALL = "SV_NO_INSTALL";

    @Override
    public void prepare(Draft draft) {
        VaultContext context = draft.context();
        if (installInside || (context.host().isInsideSession() && wantsInside(context.host()))) {
            draft.variable(INSTALL_INSIDE, true);
        }
        for (Agent agent : context.settings().agents().values()) {
            if (!agent.isStock() && !context.host().isInsideSession()) {
                draft.link(launcher(agent, draft), context.copy().guest("launch"));
            }
        }
        if (started.isPresent()) {
            if (noBuild && !installInside) {
                draft.variable(NO_INSTALL, true);
            }
            var command = new ArrayList<>(List.of(launcher(started.get(), draft).toString()));
            command.addAll(draft.command());
            draft.replaceCommand(command);
        }
    }

    static boolean wantsInside(Host host) {
        return host.variable(INSTALL_INSIDE).equals("true");
    }

    private static Path launcher(Agent agent, Draft draft) {
        Path folder = agent.isStock()
                ? draft.context().copy().guest("launchers")
                : draft.settingsFile().resolveSibling(".sv-launchers");
        return folder.resolve(agent.name());
    }
}
