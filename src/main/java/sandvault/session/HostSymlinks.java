package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Route;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.toolchain.SearchPath;
import sandvault.vault.Vault;

/** Gives a session those of the host's symlinks that lead to what it can see, so that paths work as the user spells them. */
record HostSymlinks(Vault vault) {
    private static final int MAX_PROGRAMS = 500;

    /** Adds those in a path, if the session can see that or something below it. */
    Policy onTheWayTo(Path path, Policy policy) {
        Path real = Disk.real(path);
        return !real.equals(path) && (policy.shows(real) || hasRuleAtOrBelow(real, policy))
                ? leadingTo(path, policy)
                : policy;
    }

    /** Adds those in a path, wherever it leads. */
    Policy leadingTo(Path path, Policy base) {
        Policy policy = base;
        for (Path symlink : Route.of(path).symlinks()) {
            if (vault.trust().check(Disk.parent(symlink)).isPresent()) {
                policy = adding(symlink, Disk.real(symlink), policy);
            }
        }
        return policy;
    }

    /** Adds those in the folders of the user's PATH that lead into a toolchain, as uv and pipx make them in ~/.local/bin. */
    Policy toTools(SearchPath searchPath, Policy base) throws IOException {
        Policy policy = base;
        for (Path folder : base.pathsFrom(Source.TOOLCHAIN).isEmpty() ? List.<Path>of() : searchPath.folders()) {
            if (base.shows(folder) || !Files.isReadable(folder) || base.shows(Disk.real(folder))) {
                continue;
            }
            List<Path> entries = Disk.list(folder);
            for (Path entry : entries.subList(0, Math.min(entries.size(), MAX_PROGRAMS))) {
                if (Files.isSymbolicLink(entry)
                        && base.ruleFor(Disk.real(entry)).source() == Source.TOOLCHAIN) {
                    policy = leadingTo(entry, policy);
                }
            }
        }
        return policy;
    }

    /**
     * The workspace's folder of dotfiles may be a symlink into a share. The symlink is copied and not followed, as a
     * session can change it.
     */
    Policy toDotfiles(Policy policy) throws IOException {
        Path folder = vault.userFolder();
        return Files.isSymbolicLink(folder) ? adding(folder, Files.readSymbolicLink(folder), policy) : policy;
    }

    /** Leaves out a symlink that the session has anyway, or for which there is no place. */
    static Policy adding(Path path, Path target, Policy policy) {
        for (Allowance.Symlink other : policy.symlinks()) {
            if (path.startsWith(other.path()) || other.path().startsWith(path)) {
                return policy;
            }
        }
        Rule rule = policy.ruleFor(path);
        return rule.access().showsHostFiles() || rule.source() == Source.KERNEL || hasRuleAtOrBelow(path, policy)
                ? policy
                : policy.with(new Allowance.Symlink(path, target));
    }

    private static boolean hasRuleAtOrBelow(Path path, Policy policy) {
        for (Rule rule : policy.rules()) {
            if (rule.path().startsWith(path)) {
                return true;
            }
        }
        return false;
    }
}
