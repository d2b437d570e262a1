package sandvault.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.config.AllowList;
import sandvault.config.Settings;
import sandvault.network.AllowAdvice;
import sandvault.os.Digests;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Prompter;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.policy.Source;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Vault;

/**
 * Installs a missing agent where {@code sv init} has restricted the network. That happens in a session of its own, so that the
 * agent's session does not get the installer's hosts. A network that the settings or an option restrict is never widened.
 */
record FirstInstall(Launcher launcher) {
    /** These name where the user has npm's packages and Node.js come from instead. */
    private static final List<String> MIRROR_VARIABLES =
            List.of("NPM_CONFIG_REGISTRY", "npm_config_registry", "NODEJS_ORG_MIRROR");

    /** Asking the sandbox takes a session, so the answer is kept until the next reboot. */
    void ensure() throws IOException {
        Optional<AgentSummary> agent = launcher.options().agent();
        if (agent.isEmpty() || !applies() || !launcher.options().setup().mayChange()) {
            return;
        }
        String name = agent.get().name();
        if (Files.exists(mark("has", name))) {
            return;
        }
        if (context().agents().require(name).install().isPossibleInside()
                && !HelperSession.askAsLaunch(launcher, List.of("has", name)).equals("true")) {
            install(name);
        }
        Files.writeString(mark("has", name), "");
    }

    /** The launcher for an installation. It has no use for the project, and must not carry that to the installer's hosts. */
    Launcher withoutProject() throws IOException {
        if (!applies()) {
            return launcher;
        }
        VaultContext inProject = context().in(context().vault().scope().projectOfSettings(), List.of());
        Vault vault = inProject.vault();
        List<Share> toolchains = vault.shares().stream()
                .filter(share -> share.kind() instanceof ShareKind.Toolchain)
                .toList();
        return new Launcher(
                inProject.with(vault.with(toolchains, vault.neighbours())),
                launcher.options(),
                launcher.settings(),
                launcher.prompter());
    }

    /** A session could make every attempt fail, so as to get the installer's hosts at each launch. So a second one is the user's to ask for. */
    private void install(String name) throws IOException {
        Prompter prompter = launcher.prompter();
        Path tried = mark("tried", name);
        if (Files.exists(tried)
                && !(prompter.isTerminal()
                        && prompter.confirm("An earlier installation of " + name + " did not finish. Try it again?"))) {
            throw new Failure(name + " is not installed. `" + context().vault().command("agents update " + name)
                    + "` installs it.");
        }
        Files.writeString(tried, "");
        var _ = HelperSession.install(launcher, List.of("install", name));
    }

    /** A file that no session can reach. It is about one version, in one way of installing. */
    private Path mark(String fact, String name) {
        Agent own = context().settings().agents().get(name);
        String wish = (own == null ? "" : own.version().orElse(""))
                + (launcher.options().installInside() ? " inside" : "");
        return context().vault().sessions().resolve(fact + "-" + name + "-" + Digests.shortOf(wish));
    }

    /** What the installation of the launcher's agent may reach besides the allow-list. */
    List<Network.Grant> grants() throws IOException {
        if (!applies()) {
            return List.of();
        }
        Agent.Install install = context()
                .agents()
                .require(launcher.options().agent().orElseThrow().name())
                .install();
        var entries = new ArrayList<>(install.hosts());
        install.script().flatMap(FirstInstall::entryOf).ifPresent(entries::add);
        if (install.npm().isPresent()) {
            entries.addAll(List.of("registry.npmjs.org", "nodejs.org"));
            MIRROR_VARIABLES.forEach(name -> entryOf(valueInSession(name)).ifPresent(entries::add));
        }
        return new AllowList(Image.running())
                .grants(entries, "to install the agent", Source.BUILT_IN.label(), Failure::new);
    }

    private boolean applies() {
        return context().settings().network().isRestrictedByInit();
    }

    private String valueInSession(String name) {
        Settings settings = context().settings();
        return settings.set()
                .getOrDefault(
                        name, settings.pass().contains(name) ? context().host().variable(name) : "");
    }

    private static Optional<String> entryOf(String url) {
        Matcher parts = Pattern.compile("https?://(?:[^/?#]*@)?([^/?#]+)").matcher(url);
        return parts.lookingAt()
                ? Destination.parse(parts.group(1), 0).map(Destination::entry).map(AllowAdvice::entryFor)
                : Optional.empty();
    }

    private VaultContext context() {
        return launcher.context();
    }
}
