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
import sandvault.network.Allowed;
import sandvault.os.Digests;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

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
        Agent own = context().settings().agents().get(name);
        String wish = (own == null ? "" : own.version().orElse(""))
                + (launcher.options().installInside() ? " inside" : "");
        Path mark = context().vault().sessions().resolve("has-" + name + "-" + Digests.shortOf(wish));
        if (Files.exists(mark)) {
            return;
        }
        if (context().agents().require(name).install().isPossibleInside()
                && !HelperSession.askAsLaunch(launcher, List.of("has", name)).equals("true")) {
            var _ = HelperSession.install(launcher, List.of("install", name));
        }
        Files.writeString(mark, "");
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
        var entries = new ArrayList<String>();
        install.script().flatMap(FirstInstall::entryOf).ifPresent(entries::add);
        if (install.npm().isPresent()) {
            entries.addAll(List.of("registry.npmjs.org", "nodejs.org"));
            MIRROR_VARIABLES.forEach(name -> entryOf(valueInSession(name)).ifPresent(entries::add));
        }
        return new AllowList(Image.running())
                .grants(entries, "to install the agent", Allowed.MODE_SOURCE, Failure::new);
    }

    private boolean applies() {
        return context().settings().network().source().equals(Allowed.MODE_SOURCE);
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
