package sandvault.launch;

import java.util.List;
import sandvault.config.Settings;
import sandvault.network.Allowed;
import sandvault.os.Failure;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

/**
 * What the user has asked of the network for this one session.
 *
 * @param allowed the entries that are added to the allow-list
 */
public record NetworkOptions(List<Network.Grant> allowed, List<Network.Port> ports, Wish wish) {
    public static final NetworkOptions NONE = new NetworkOptions(List.of(), List.of(), Wish.AS_USUAL);

    private static final String LEARN = "--learn";

    public enum Wish {
        /** The settings' mode, or the allow-list if entries are added. */
        AS_USUAL,
        OFFLINE,
        OPEN,
        LEARN
    }

    /** Lays them over the settings. */
    public VaultContext over(VaultContext context) {
        if (allowed.isEmpty() && ports.isEmpty() && wish == Wish.AS_USUAL) {
            return context;
        }
        Network network = withMode(context.settings().network().with(allowed, ports), context.settings());
        for (Network.Port port : network.ports()) {
            if (port.use() == Network.Use.PUBLISH
                    && !Allowed.added(port)
                    && network.reached().contains(port.number())) {
                throw new Failure("port " + port.number() + " cannot be both reached and published.");
            }
        }
        return context.with(context.settings().with(network));
    }

    /** For settings that have changed while the session runs. If they forbid it now, the session stops learning. */
    VaultContext overChanged(VaultContext context) {
        if (wish != Wish.LEARN || !context.settings().forbidsOpen()) {
            return over(context);
        }
        Network network = context.settings().network().with(allowed, ports);
        return context.with(context.settings().with(network.with(Network.Mode.ALLOW_LIST, LEARN)));
    }

    private Network withMode(Network network, Settings settings) {
        return switch (wish) {
            case AS_USUAL ->
                allowed.isEmpty() || network.mode() == Network.Mode.ALLOW_LIST
                        ? network
                        : network.with(Network.Mode.ALLOW_LIST, "--allow");
            case OFFLINE -> Allowed.withoutPortsIfOffline(network.with(Network.Mode.OFFLINE, "--offline"));
            case OPEN -> {
                settings.checkMayOpen("--open");
                yield network.with(Network.Mode.OPEN, "--open");
            }
            case LEARN -> {
                settings.checkMayOpen(LEARN);
                var grant = new Network.Grant(HostPattern.ANY_PUBLIC_HOST, "any public host, which is recorded", LEARN);
                yield network.with(Network.Mode.ALLOW_LIST, LEARN).with(List.of(grant), List.of());
            }
        };
    }
}
