package sandvault.platform.linux;

import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;

/** Renders a policy as bubblewrap's arguments. A pure function. */
final class Bubblewrap {
    static final String DIE_WITH_PARENT = "--die-with-parent";

    /** These options come last. */
    static final String SEAL = "--remount-ro";

    private static final String VAR_RUN = "/var/run";

    /**
     * The facts about this machine's files that the policy does not hold.
     *
     * @param sources where a path's content comes from, if not from the same path on the host
     * @param symlinks paths that are symlinks, with their targets
     * @param hiddenFiles the hidden paths that are not folders. Their source takes their place
     */
    record Layout(Map<Path, Path> sources, Map<Path, Path> symlinks, Set<Path> hiddenFiles) {
        /** The longest path with a source of its own decides. */
        String source(Path path) {
            for (Path above = path; above != null; above = above.getParent()) {
                Path source = sources.get(above);
                if (source != null) {
                    return source.resolve(above.relativize(path)).toString();
                }
            }
            return path.toString();
        }
    }

    private Bubblewrap() {}

    static List<String> arguments(Policy policy, Layout layout, Path temporaryFolder) {
        // With our own program as process 1, bubblewrap returns only when every process inside is gone.
        var arguments = new ArrayList<>(List.of(
                "--unshare-user", "--unshare-pid", "--unshare-ipc", "--as-pid-1", DIE_WITH_PARENT, "--clearenv"));
        if (policy.network().isRestricted()) {
            arguments.add("--unshare-net");
        }
        var pinned = new HashSet<Path>();
        var sealed = new ArrayList<String>();

        Access root = policy.rules().getFirst().access();
        if (root == Access.WRITE) {
            arguments.addAll(List.of("--dev-bind", "/", "/"));
        } else {
            if (root == Access.READ) {
                arguments.addAll(List.of("--ro-bind", "/", "/"));
            } else {
                arguments.addAll(List.of("--symlink", "../run", VAR_RUN));
            }
            arguments.addAll(List.of("--dev", "/dev"));
            // These are remounted read-only. The size of the tmpfs that holds the devices cannot be limited.
            sealed.addAll(List.of("/", "/dev"));
        }
        arguments.addAll(List.of("--proc", "/proc"));

        // A later mount covers all below it, and the policy lists parents first.
        for (Rule rule : policy.rules().subList(1, policy.rules().size())) {
            Path path = rule.path();
            String target = policy.placeOf(path).toString();
            if (path.equals(Policy.DEVICES) || path.equals(LinuxRules.PROCESSES)) {
                continue;
            }
            // A mount point cannot be renamed, so none of these can be swapped for another.
            for (Path above : policy.fixedFoldersAbove(rule)) {
                if (pinned.add(above)) {
                    arguments.addAll(List.of("--bind", layout.source(above), above.toString()));
                }
            }
            String source = layout.source(path);
            Path symlinkTarget = layout.symlinks().get(path);
            if (symlinkTarget != null) {
                arguments.addAll(List.of("--symlink", symlinkTarget.toString(), target));
                continue;
            }
            switch (rule.access()) {
                case WRITE -> arguments.addAll(List.of("--bind", source, target));
                case READ -> arguments.addAll(List.of("--ro-bind", source, target));
                case PRIVATE -> {
                    if (policy.limits().temporaryMb() > 0) {
                        arguments.addAll(
                                List.of("--size", Long.toString(policy.limits().temporaryBytes())));
                    }
                    arguments.addAll(List.of("--perms", "1777", "--tmpfs", target));
                }
                case NONE -> {
                    if (layout.hiddenFiles().contains(path)) {
                        arguments.addAll(List.of("--ro-bind", source, target));
                    } else if (policy.shows(Disk.parent(path))) {
                        // The folder can be entered, so that rules below it work, but it cannot be listed.
                        arguments.addAll(List.of("--perms", "0111", "--tmpfs", target));
                        sealed.add(target);
                    }
                }
            }
        }
        for (Allowance.PrivateGit git : policy.privateGit()) {
            arguments.addAll(List.of(
                    "--bind", layout.source(git.own()), git.privatePlace().toString()));
        }
        for (Allowance.Symlink symlink : policy.symlinks()) {
            if (!symlink.path().startsWith(VAR_RUN)) {
                arguments.addAll(List.of(
                        "--symlink", symlink.target().toString(), symlink.path().toString()));
            }
        }
        arguments.addAll(forContainers(policy, layout));
        arguments.addAll(List.of("--perms", "0700", "--dir", temporaryFolder.toString()));

        // The read-only remounts come last, because making a mount point writes to the folder above it.
        for (String target : sealed) {
            arguments.addAll(List.of(SEAL, target));
        }
        return List.copyOf(arguments);
    }

    /** The capabilities count only for the account's own and subordinate ids. */
    private static List<String> forContainers(Policy policy, Layout layout) {
        if (policy.reachesContainerFiles()) {
            return List.of("--cap-add", "CAP_CHOWN", "--cap-add", "CAP_DAC_OVERRIDE", "--cap-add", "CAP_FOWNER");
        }
        if (policy.containers().isEmpty()) {
            return List.of();
        }
        // guest/containers/init.pl drops these before anything else runs.
        var arguments = new ArrayList<>(
                List.of("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_SYS_PTRACE"));
        if (policy.network().isRestricted()) {
            arguments.addAll(List.of("--cap-add", "CAP_NET_ADMIN"));
        }
        arguments.addAll(List.of("--dev-bind", layout.source(TunDevice.USUAL), TunDevice.USUAL.toString()));
        return arguments;
    }
}
