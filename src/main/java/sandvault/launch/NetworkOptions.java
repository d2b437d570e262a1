package sandvault.launch;

import java.util.List;
import sandvault.os.Failure;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

/**
 * What the user has asked of the network for this one session.
 *
 * @param allowed not empty if the network is to be restricted to a list
 */
public record NetworkOptions(List<Network.Grant> allowed, List<Network.Port> ports, boolean offline) {
    public static final NetworkOptions NONE = new NetworkOptions(List.of(), List.of(), false);

    /** Lays them over the settings. */
    public VaultContext over(VaultContext context) {
        if (allowed.isEmpty() && ports.isEmpty() && !offline) {
            return context;
        }
        Network network = context.settings().network().with(allowed, ports);
        if (offline) {
            network = network.with(Network.Mode.OFFLINE, "--offline");
        } else if (!allowed.isEmpty() && network.mode() != Network.Mode.ALLOW_LIST) {
            network = network.with(Network.Mode.ALLOW_LIST, "--allow");
        }
        for (int port : network.numbers(Network.Use.PUBLISH)) {
            if (network.reached().contains(port)) {
                throw new Failure("port " + port + " cannot be both reached and published.");
            }
        }
        return context.with(context.settings().with(network));
    }
}
