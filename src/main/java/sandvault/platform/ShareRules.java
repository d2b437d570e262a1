package sandvault.platform;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Scope;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Vault;

/** The rules for the user's folders that a session gets: the workspace, and the shares, projects and toolchains. */
public final class ShareRules {
    private ShareRules() {}

    public static List<Rule> of(Vault vault) {
        var rules = new ArrayList<>(ofWorkspace(vault));
        for (Share share : vault.shares()) {
            Optional<Scope.Addition> addition = vault.scope().additionAt(share.path());
            for (Rule rule : of(share)) {
                rules.add(
                        addition.isPresent() && share.isWritable()
                                ? rule.from(addition.get().origin())
                                : rule);
            }
            for (Path git : share.repositories().keySet()) {
                var rule = new Rule(git, Access.READ, Rule.GIT_REASON, Source.SHARE_GIT);
                rules.add(share.isProject() ? rule.from(Source.PROJECT.label()) : rule);
            }
        }
        return rules;
    }

    /** Rules that hide the vault's other projects and writable shares, where the policy would show them. */
    public static List<Rule> hidingOthers(Vault vault, Policy open) {
        var rules = new ArrayList<Rule>();
        for (Path folder : vault.scope().outOfSight()) {
            // Mounting over a missing folder would have to create it.
            if (open.shows(folder)
                    && Files.isDirectory(folder, NOFOLLOW_LINKS)
                    && Disk.real(folder).equals(folder)) {
                rules.add(new Rule(folder, Access.NONE, "another project or share of this vault", Source.OUT_OF_SCOPE));
            }
        }
        return rules;
    }

    /** The parts of the workspace that a session in a project can read. */
    public static List<Path> workspaceParts(Vault vault) {
        return List.of(vault.userFolder(), vault.workspace().resolve("_sandvault/setup"), vault.copiedFiles());
    }

    private static List<Rule> ofWorkspace(Vault vault) {
        if (vault.scope().project().isEmpty()) {
            return List.of(new Rule(vault.workspace(), Access.WRITE, "the workspace"));
        }
        var rules = new ArrayList<Rule>();
        for (Scope.Addition addition : vault.scope().additionsAndClone()) {
            if (addition.folder().startsWith(vault.workspace())) {
                rules.add(new Rule(
                        addition.folder(),
                        Access.WRITE,
                        "a part of the workspace",
                        Source.WORKSPACE_PART,
                        addition.origin()));
            }
        }
        if (vault.scope().cloneOf().isPresent()) {
            Path key = vault.deployKeyOf(vault.scope().project().orElseThrow());
            if (!vault.holds(key)
                    && Files.isRegularFile(key, NOFOLLOW_LINKS)
                    && Disk.real(key).equals(key)) {
                rules.add(new Rule(key, Access.READ, "the clone's deploy key", Source.WORKSPACE_PART));
            }
        }
        for (Path part : workspaceParts(vault)) {
            if (!vault.holds(part)
                    && Files.isDirectory(part, NOFOLLOW_LINKS)
                    && Disk.real(part).equals(part)) {
                rules.add(new Rule(
                        part, Access.READ, "your dotfiles, setup hooks and copied files", Source.WORKSPACE_PART));
            }
        }
        return rules;
    }

    private static List<Rule> of(Share share) {
        Path path = share.path();
        if (share.kind() instanceof ShareKind.Toolchain toolchain) {
            return ofToolchain(path, toolchain);
        }
        if (share.isProject()) {
            return List.of(
                    new Rule(path, share.isWritable() ? Access.WRITE : Access.READ, "a project", Source.PROJECT));
        }
        if (share.owner().isPresent()) {
            return List.of(new Rule(path, Access.READ, "a project's repository", Source.PROJECT_REPOSITORY));
        }
        return List.of(
                switch (share.mode()) {
                    case READ_ONLY -> new Rule(path, Access.READ, "a shared folder", Source.SHARE_READ_ONLY);
                    case WRITABLE -> new Rule(path, Access.WRITE, "a shared folder", Source.SHARE);
                    case WRITABLE_GIT -> new Rule(path, Access.WRITE, "a shared folder", Source.SHARE_WRITABLE_GIT);
                });
    }

    /** A symlink among the entries gets no rule, as a mount would follow it. */
    private static List<Rule> ofToolchain(Path folder, ShareKind.Toolchain toolchain) {
        var rules = new ArrayList<Rule>();
        for (Path path : toolchain.isWhole() ? List.of(folder) : entriesOf(folder)) {
            String name = String.valueOf(path.getFileName());
            if ((toolchain.only().isEmpty() || toolchain.only().contains(name))
                    && !toolchain.except().contains(name)
                    && (Files.isDirectory(path, NOFOLLOW_LINKS) || Files.isRegularFile(path, NOFOLLOW_LINKS))) {
                rules.add(new Rule(path, Access.READ, "a toolchain", Source.TOOLCHAIN));
            }
        }
        return rules;
    }

    private static List<Path> entriesOf(Path folder) {
        try {
            return Disk.list(folder);
        } catch (IOException closed) {
            // A session could not read them either.
            return List.of();
        }
    }
}
