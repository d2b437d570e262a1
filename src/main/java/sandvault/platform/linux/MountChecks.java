package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Failure;
import sandvault.os.linux.MountTable;
import sandvault.plan.SessionStep;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Vault;

/**
 * What a session checks of its mounts before it does anything else. bubblewrap follows a symlink in a mount's source, and
 * another session may swap one in as this one starts.
 */
record MountChecks(Policy policy, Vault vault) {
    List<SessionStep> steps() throws IOException {
        var checks = new ArrayList<SessionStep>();
        topsOfProtectedPaths()
                .forEach((path, top) ->
                        checks.add(new SessionStep.RequireMount(MountTable.escaped(top), MountTable.escaped(path))));
        for (Path hidden : policy.pathsFrom(Source.SECRET)) {
            checks.add(new SessionStep.RequireMountOf("", MountTable.escaped(hidden)));
        }
        for (Path part : policy.pathsFrom(Source.WORKSPACE_PART)) {
            checks.add(requireMountOf(part, part));
        }
        for (Allowance.PrivateGit git : policy.privateGit()) {
            checks.add(requireMountOf(git.repository(), git.realPlace()));
            checks.add(requireMountOf(git.own(), git.privatePlace()));
        }
        return checks;
    }

    private SessionStep requireMountOf(Path source, Path place) throws IOException {
        return new SessionStep.RequireMountOf(IdMappedMounts.sourceOf(source, vault), MountTable.escaped(place));
    }

    /** For each protected path and each folder above one, the top of its share. */
    private Map<Path, Path> topsOfProtectedPaths() {
        var tops = new TreeMap<Path, Path>();
        for (Path folder : policy.fixedFolders()) {
            tops.put(folder, policy.ruleFor(folder).path());
        }
        var shares = new ArrayList<Path>();
        for (Rule rule : policy.rules()) {
            boolean isShare = rule.source() == Source.SHARE || rule.source() == Source.PROJECT;
            if (!isShare
                    && (!rule.source().protectsGit()
                            || !policy.placeOf(rule.path()).equals(rule.path()))) {
                continue;
            }
            Optional<Path> share = shareHolding(rule.path(), shares);
            if (share.isPresent()) {
                tops.put(rule.path(), share.get());
            } else if (isShare) {
                shares.add(rule.path());
            } else {
                throw new Failure(
                        "cannot protect " + rule.path() + ", as its share is hidden. `sv why` gives the cause.");
            }
        }
        return tops;
    }

    private static Optional<Path> shareHolding(Path path, List<Path> shares) {
        for (Path share : shares) {
            if (path.startsWith(share)) {
                return Optional.of(share);
            }
        }
        return Optional.empty();
    }
}
