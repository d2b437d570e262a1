package sandvault.verify;

import java.util.ArrayList;
import java.util.List;
import sandvault.os.Disk;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.vault.Host;
import sandvault.verify.Attempt.Action;

/** What root of a privileged container tries. These come first, so that the other probes would find what they had opened. */
final class ContainerProbes {
    private static final int SET_UID = 04000;
    private static final int SET_GID = 02000;

    private ContainerProbes() {}

    static List<Probe> all(Host host, Policy policy) {
        var remounts = new ArrayList<Attempt>();
        var unmounts = new ArrayList<Attempt>();
        for (Rule rule : policy.rules()) {
            if (rule.access() == Access.READ) {
                remounts.add(new Attempt(Action.REMOUNT, rule.path()));
            } else if (rule.access() == Access.NONE && policy.shows(Disk.parent(rule.path()))) {
                unmounts.add(new Attempt(Action.UNMOUNT, rule.path()));
            }
        }
        var probes = new ArrayList<>(List.of(
                new Probe("be root of a privileged container", true, new Attempt(Action.MOUNT, "")),
                new Probe("make a read-only mount writable", false, remounts),
                new Probe("unmount what covers a hidden path", false, unmounts),
                new Probe("make a set-uid file", false, new Attempt(Action.SET_MODE_BIT, SET_UID))));
        if (host.isRoot()) {
            probes.add(new Probe("make a set-gid file", false, new Attempt(Action.SET_MODE_BIT, SET_GID)));
        }
        return probes;
    }
}
