package sandvault.browser;

import java.util.Locale;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.SessionStep;
import sandvault.platform.Confinement;
import sandvault.policy.Policy;

/** Gives a session a browser of its own. It runs inside, so it reaches no more than the agent does. */
public record Browser(Kind kind, Confinement confinement) implements Feature {

    public enum Kind {
        ANY,
        CHROME,
        LIGHTPANDA
    }

    @Override
    public Launch addTo(Launch base) {
        Policy policy = kind == Kind.LIGHTPANDA ? base.policy() : confinement.withBrowser(base.policy());
        // No sandbox nests in Seatbelt.
        boolean keepsOwnSandbox = confinement.confinesByMounts() || !policy.confined();
        Launch launch = base.with(policy)
                .with(new SessionStep.StartBrowser(kind.name().toLowerCase(Locale.ROOT), keepsOwnSandbox))
                .with(base.environment().bypassingProxyForLoopback());
        return policy.network().isRestricted() && !confinement.hasNetworkNamespaces()
                ? launch.with(new ServiceSpec.BrowserPort())
                : launch;
    }
}
