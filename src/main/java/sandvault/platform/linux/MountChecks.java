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
        List<Path> parts = policy.pathsFrom(Source.WORKSPACE_PART);
        if (!parts.isEmpty()) {
            // Without that mount the entry script refuses to go on.
            String workspace =
                    MountTable.sourceOf(IdMappedMounts.workspace(vault)).orElse("none");
            int top = MountTable.escaped(vault.workspace()).length();
            for (Path part : parts) {
                String path = MountTable.escaped(part);
                checks.add(new SessionStep.RequireMountOf(workspace + path.substring(top), path));
            }
        }
        return checks;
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
            if (!isShare && !rule.source().protectsGit()) {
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
