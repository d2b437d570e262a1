package sandvault.verify;

import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.ContainerRules;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/**
 * The answer of {@code sv why}. A pure value.
 *
 * @param access never {@code PRIVATE}
 * @param change how the user gets another answer
 */
public record Verdict(Access access, Rule rule, String reason, String layer, String change) {
    private static final String PERMISSIONS = "Unix permissions";
    private static final Path FUSE = Path.of("/dev/fuse");

    /** The host's own file of that name may exist though the session has none. */
    public static Verdict of(
            PathProbeResult probed, boolean existsOnHost, Policy policy, Vault vault, String confinement) {
        Rule rule = policy.ruleFor(probed.real());
        Access ceiling = rule.access() == Access.PRIVATE ? Access.WRITE : rule.access();
        String layer = policy.confined() || rule.access() != Access.WRITE ? confinement : PERMISSIONS;
        String bringIn = (policy.isOfProject() ? "Add another project or a writable share with --with DIR. " : "")
                + "Hand over a folder with `"
                + vault.command(policy.isOfProject() ? "share --read-only DIR" : "share [--read-only] DIR")
                + "`, or a file with `" + vault.command("cp FILE") + "`.";
        if (rule.access() == Access.NONE && vault.belongsToAnother(probed.real())) {
            return new Verdict(
                    Access.NONE,
                    rule,
                    "it belongs to another vault",
                    layer,
                    "Use that vault, which `sv vaults` names, with --vault.");
        }
        Optional<Verdict> outOfScope =
                rule.access() == Access.NONE ? outOfScope(probed.real(), rule, vault, layer) : Optional.empty();
        if (outOfScope.isPresent()) {
            return outOfScope.get();
        }
        if (rule.access() == Access.NONE) {
            return new Verdict(
                    Access.NONE,
                    rule,
                    "the sandbox hides " + rule.reason()
                            + (policy.showsNamesIn(probed.real())
                                    ? ". A session sees only the names in this folder"
                                    : ""),
                    layer,
                    rule.source() == Source.HOST_SOCKET || rule.source() == Source.SECRET
                            ? change(rule, policy, vault)
                            : bringIn);
        }
        if (rule.access() == Access.PRIVATE && probed.real().equals(FUSE)) {
            return new Verdict(
                    Access.NONE,
                    rule,
                    "there is no FUSE in the sandbox",
                    layer,
                    "Copy the files instead of mounting them.");
        }
        if (rule.access() == Access.PRIVATE && existsOnHost && !probed.exists()) {
            return new Verdict(
                    Access.NONE,
                    rule,
                    "a session has its own " + rule.path() + ", and the host's is hidden",
                    layer,
                    bringIn);
        }
        if (probed.granted().compareTo(ceiling) < 0) {
            boolean owned = ceiling == Access.WRITE && vault.holds(probed.real());
            return new Verdict(
                    probed.granted(),
                    rule,
                    (probed.exists()
                                    ? "the policy would allow more, but its permissions do not"
                                    : "there is no such file, and a parent lacks execute permission or is not a folder")
                            + (owned ? ". A session can change the permissions of files that it owns" : ""),
                    PERMISSIONS,
                    "Change them with chmod or chown.");
        }
        String reason = (rule.access() == Access.PRIVATE ? "the session's own, which vanishes with it: " : "")
                + rule.reason()
                + (isPrivateGit(probed.real(), policy)
                        ? ", so " + Allowance.PrivateGit.REASON
                        : probed.exists() ? "" : ". There is no such file yet");
        return new Verdict(ceiling, rule, reason, layer, change(rule, policy, vault));
    }

    /** For a path that other sessions of the same vault can see. */
    private static Optional<Verdict> outOfScope(Path path, Rule rule, Vault vault, String layer) {
        boolean inProject = vault.scope().project().isPresent();
        Optional<Path> folder =
                vault.scope().outOfSight().stream().filter(path::startsWith).findFirst();
        if (folder.isPresent()) {
            return Optional.of(new Verdict(
                    Access.NONE,
                    rule,
                    inProject
                            ? "a session in a project sees no other project and no writable share"
                            : "only the sessions that start in a project see it",
                    layer,
                    inProject
                            ? "Add it with --with "
                                    + Text.shellWord(folder.get().toString()) + "."
                            : "Start the session there."));
        }
        return inProject && path.startsWith(vault.workspace())
                ? Optional.of(new Verdict(
                        Access.NONE,
                        rule,
                        "a session in a project does not see the workspace",
                        layer,
                        "Add a folder of it with --with DIR."))
                : Optional.empty();
    }

    private static String change(Rule rule, Policy policy, Vault vault) {
        if (ContainerRules.isReadOnlyForContainers(rule)) {
            return "Work in a clone with --task NAME, or start the session with --no-containers.";
        }
        if (rule.source().protectsGit() && rule.origin().equals(Source.PROJECT.label())) {
            return "Change it on the host."
                    + (isPrivateGit(rule.path(), policy) ? " Only commits reach it from a session." : "");
        }
        Path top = rule.source().protectsGit()
                ? policy.ruleFor(Disk.parent(rule.path())).path()
                : rule.path();
        String folder = Text.shellWord(top.toString());
        return switch (rule.source()) {
            case NO_SANDBOX -> "Leave out -x.";
            case SHARE, SHARE_WRITABLE_GIT ->
                "Run `" + vault.command("share --read-only " + folder) + "` or `" + vault.command("unshare " + folder)
                        + "`.";
            case SHARE_READ_ONLY ->
                "Run `" + vault.command("share " + folder) + "` or `" + vault.command("unshare " + folder) + "`.";
            case SHARE_GIT ->
                "Commit on the host, let the agent commit with `" + vault.command("init " + folder)
                        + "`, or accept the risk of `" + vault.command("share --writable-git " + folder) + "`.";
            case SHARE_GIT_INPUT ->
                "Change it on the host, or accept the risk of `" + vault.command("share --writable-git " + folder)
                        + "`.";
            case PROJECT, TOOLCHAIN ->
                "Run `"
                        + vault.command("unshare "
                                + Text.shellWord(shareAround(top, vault).toString())) + "`.";
            case PRIVATE_GIT -> "The rule is fixed. Only commits reach your repository from there.";
            case PROJECT_REPOSITORY -> "Make the whole repository the project, or work in a clone.";
            case WORKSPACE_PART, OUT_OF_SCOPE ->
                "--with, and `with` in the project's settings, say what else its sessions can write.";
            case SECRET ->
                rule.origin().equals(Source.BUILT_IN.label())
                        ? "The rule is fixed. Give the sandbox credentials of its own."
                        : "List it in `show` under [secrets] in the settings. That applies from the next session on.";
            case HOST_SOCKET -> "Use an open network, or a port of the loopback with --reach.";
            case KERNEL, SESSION, BUILT_IN ->
                rule.access() == Access.READ
                        ? "The rule is fixed. A session can write to its home and "
                                + (policy.isOfProject() ? "its project." : "the workspace.")
                        : "The rule is fixed. Keep what a session may not touch somewhere else.";
        };
    }

    private static boolean isPrivateGit(Path path, Policy policy) {
        return policy.privateGit().stream().anyMatch(git -> path.startsWith(git.repository()));
    }

    private static Path shareAround(Path path, Vault vault) {
        return vault.shares().stream()
                .filter(share -> share.owner().isEmpty())
                .map(Share::path)
                .filter(path::startsWith)
                .findFirst()
                .orElse(path);
    }
}
