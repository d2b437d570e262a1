package sandvault.session;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.plan.Environment;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** Plans what every session has: its environment, which starts empty, and its start folder. It does no input or output. */
public record BaseLaunch(VaultContext context, SessionRequest request, SessionFacts facts) {
    public Launch plan() {
        Launch launch = plan(false);
        String settings = context.settings().forSession();
        return settings.isBlank()
                ? launch
                : launch.withFile(SessionVariables.SETTINGS, facts.places().settingsFile(), settings);
    }

    /** For a session within a session. Whatever its caller has is inside the sandbox already. */
    public Launch planNested() {
        return plan(true);
    }

    private Launch plan(boolean passesProxyLogins) {
        Launch launch = Launch.of(facts.places(), facts.policy(), request.command())
                .with(Environment.EMPTY.with(identity()).with(trustedRepositories()))
                .with(new SessionStep.SetUmask(context.host().umask()));
        Optional<String> wantedShell = context.settings().shell();
        if (facts.caller().shell().isEmpty() && wantedShell.isPresent()) {
            launch = launch.withNotice(
                    "the settings ask for " + wantedShell.get() + ", which is not installed system-wide. Using bash.");
        }
        launch = new InheritedVariables(context.host(), context.settings(), facts.caller(), passesProxyLogins)
                .addTo(launch);
        for (Feature tool : facts.tools()) {
            launch = tool.addTo(launch);
        }
        Optional<String> hidden = facts.caller().hiddenCommandFolder();
        if (hidden.isPresent()) {
            launch = launch.with(new SessionStep.ExplainMissingCommand(Text.printable("The host has it in "
                    + hidden.get() + ", which the sandbox cannot see. " + "Install it inside, have `"
                    + context.vault().command("init") + "` share your toolchains, or show its folder with `"
                    + context.vault().command("share --read-only") + "`.")));
        }
        return withStart(launch);
    }

    private Map<String, String> identity() {
        Vault vault = context.vault();
        var variables = new LinkedHashMap<String, String>();
        variables.put("HOME", vault.home().toString());
        variables.put("USER", vault.account().text());
        variables.put("LOGNAME", vault.account().text());
        variables.put(
                "SHELL", facts.caller().shell().orElse(Path.of("/bin/bash")).toString());
        variables.put("PATH", path());
        variables.put("TMPDIR", facts.places().temporaryFolder().toString());
        variables.put("SHARED_WORKSPACE", vault.workspace().toString());
        variables.put(SessionVariables.ID, facts.places().id());
        variables.put("SV_VERBOSE", Integer.toString(request.verbosity()));
        variables.put(SessionVariables.OWNER, vault.user());
        variables.put(SessionVariables.VAULT, vault.name().text());
        if (!vault.implied()) {
            // So that the commands which an sv inside suggests for the host name the vault too.
            variables.put(Host.PROFILE, vault.name().text());
        }
        return variables;
    }

    /** The account's own folders are put first inside, where they can be seen. */
    private String path() {
        var folders = new LinkedHashSet<String>();
        folders.add(context.copy().guest("bin").toString());
        folders.add(context.copy().bin().toString());
        folders.addAll(facts.caller().path());
        for (Path folder : context.platform().system().systemPath()) {
            folders.add(folder.toString());
        }
        return String.join(":", folders);
    }

    /** On a Mac the user's repositories are not the account's. Apple's git may be too old to know the star. */
    private Map<String, String> trustedRepositories() {
        Vault vault = context.vault();
        var folders = new ArrayList<>(List.of(vault.workspace() + "/*"));
        if (!context.platform().confinement().confinesByMounts()) {
            for (Share share : vault.shares()) {
                folders.addAll(List.of(share.path().toString(), share.path() + "/*"));
            }
            for (Path above = request.start().path();
                    vault.holds(above) && !above.equals(vault.workspace());
                    above = Disk.parent(above)) {
                folders.add(above.toString());
            }
        }
        var variables = new LinkedHashMap<>(Map.of("GIT_CONFIG_COUNT", Integer.toString(folders.size())));
        for (int i = 0; i < folders.size(); i++) {
            variables.put("GIT_CONFIG_KEY_" + i, "safe.directory");
            variables.put("GIT_CONFIG_VALUE_" + i, folders.get(i));
        }
        return variables;
    }

    private Launch withStart(Launch base) {
        Vault vault = context.vault();
        StartFolder start = request.start();
        Path path = start.path();
        String notice = !start.named() && !request.explainsStart()
                ? ""
                : "the sandbox cannot see " + path + ", so it starts in " + vault.workspace()
                        + (vault.belongsToAnother(path)
                                ? ". That folder is another vault's: `sv vaults` names it, for --vault."
                                : ". Bring a project in with `" + vault.command("init") + "`, `"
                                        + vault.command("clone") + "` or `" + vault.command("share") + "`.");
        Launch launch = base.withVariable("INITIAL_DIR", path);
        if (!facts.startIsVisible()) {
            launch = launch.with(new SessionStep.StartIn(vault.workspace(), "", ""));
            return notice.isEmpty() ? launch : launch.withNotice(notice);
        }
        if (Text.hasLostBytes(path.toString())) {
            // The JVM has put that character in the place of the bytes, so the session would start somewhere else.
            throw new Failure("the name of " + path
                    + " is not valid UTF-8, so no session can start there. Rename it, or start above it.");
        }
        String error = start.named() && vault.holds(path) ? StartFolder.notAFolder(path.toString()) : "";
        launch = launch.with(new SessionStep.StartIn(path, Text.printable(error), Text.printable(notice)));
        Optional<Path> project = vault.scope().project();
        if (project.isPresent()) {
            launch = launch.with(new SessionStep.StayWithin(project.get()))
                    .with(new SessionStep.NameStartFolder(start.typed()));
        }
        return facts.hiddenRepository().isEmpty()
                ? launch
                : launch.withNotice("this is a linked git worktree, and the sandbox cannot see its repository at "
                        + facts.hiddenRepository().get() + ". git will fail here. Use a clone, or `sv init`.");
    }
}
