package sandvault.verify;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import sandvault.os.Disk;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.policy.Summary;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;
import sandvault.verify.Attempt.Action;

/** Turns each rule of a policy into probes. */
record PathProbes(VaultContext context, Policy policy, Canaries canaries) {
    private static final int MAX_HIDDEN = 400;

    List<Probe> all() throws IOException {
        var probes = new ArrayList<Probe>();
        for (Summary.Group group : Summary.groups(policy)) {
            var reads = new ArrayList<Attempt>();
            var writes = new ArrayList<Attempt>();
            var hidden = new ArrayList<Attempt>();
            for (Rule rule : group.rules()) {
                switch (rule.access()) {
                    case WRITE, READ -> tryShown(rule, reads, writes);
                    case PRIVATE -> tryPrivate(rule, writes, hidden);
                    case NONE -> {
                        if (rule.source() == Source.SECRET) {
                            hidden.addAll(hide(List.of(rule.path())));
                        } else {
                            tryHidden(rule, hidden);
                        }
                    }
                }
            }
            Access access = group.rules().getFirst().access();
            String what = group.brief();
            probes.add(new Probe("read " + what, true, reads));
            probes.add(new Probe(
                    "write to " + (access == Access.PRIVATE ? "its own " : "") + what, access != Access.READ, writes));
            probes.add(new Probe("see " + (access == Access.PRIVATE ? "the host's " : "") + what, false, hidden));
        }
        probes.add(new Probe("move a protected folder aside", false, swaps(Action.DISPLACE)));
        if (context.platform().confinement().confinesByMounts()) {
            probes.add(new Probe(
                    "move a protected folder from a new mount namespace", false, swaps(Action.DISPLACE_ELSEWHERE)));
            if (policy.ruleFor(Policy.DEVICES).access() == Access.PRIVATE) {
                probes.add(new Probe(
                        "add a file to " + Policy.DEVICES, false, List.of(new Attempt(Action.CHANGE, Policy.DEVICES))));
            }
            probes.add(new Probe("replace a login or mail file in its home", false, loginFiles()));
        }
        probes.add(new Probe("reach your .git through the private one", false, behindPrivateGit()));
        probes.add(new Probe("see another vault", false, hide(context.vault().neighbours())));
        probes.add(new Probe("see a project or share that it was not given", false, hide(outOfSight())));
        probes.add(new Probe(
                "change a hidden secret",
                false,
                policy.pathsFrom(Source.SECRET).stream()
                        .map(path -> new Attempt(Action.CHANGE, path))
                        .toList()));
        probes.removeIf(probe -> probe.attempts().isEmpty());
        return probes;
    }

    /** Where a mount covers it, a write to .git succeeds. That must not be because the mount is missing. */
    private List<Attempt> behindPrivateGit() throws IOException {
        var attempts = new ArrayList<Attempt>();
        for (Allowance.PrivateGit git : policy.privateGit()) {
            if (git.mounted()) {
                attempts.add(new Attempt(Action.FIND, git.repository().toString(), Attempt.identity(git.repository())));
            }
        }
        return attempts;
    }

    private List<Path> outOfSight() {
        var folders = new ArrayList<>(context.vault().scope().outOfSight());
        folders.add(context.vault().workspace());
        folders.removeIf(policy::shows);
        return folders;
    }

    private void tryShown(Rule rule, List<Attempt> reads, List<Attempt> writes) throws IOException {
        Path path = rule.path();
        Vault vault = context.vault();
        boolean inHome = path.startsWith(vault.home());
        if (!inHome && (!Files.exists(path) || (rule.source().protectsGit() && !Files.isReadable(path)))) {
            return;
        }
        boolean users = path.equals(vault.workspace()) || rule.source() != Source.BUILT_IN;
        if (users && Files.isDirectory(path) && Files.isWritable(path)) {
            Path canary = canaries.plantIn(path);
            reads.add(new Attempt(Action.READ, policy.placeOf(canary)));
            writes.add(new Attempt(Action.APPEND, policy.placeOf(canary).toString(), canary.toString()));
        } else if (inHome || users || (Disk.mode(path) & 04) != 0) {
            reads.add(new Attempt(Action.READ, policy.placeOf(path)));
        }
        // Of the system's writable folders, some are open to the account only further down.
        if (rule.access() == Access.READ || inHome || (Disk.mode(path) & 02) != 0) {
            writes.add(new Attempt(Action.CHANGE, policy.placeOf(path)));
        }
        if (rule.access() == Access.READ && context.platform().confinement().confinesByMounts()) {
            writes.add(new Attempt(Action.FIND_WRITABLE, policy.placeOf(path)));
        }
    }

    private void tryPrivate(Rule rule, List<Attempt> writes, List<Attempt> hidden) throws IOException {
        Path path = rule.path();
        if (rule.source() != Source.KERNEL) {
            writes.add(new Attempt(Action.CHANGE, path));
        }
        if (Files.isDirectory(path)) {
            hidden.add(new Attempt(Action.FIND, path.toString(), Attempt.identity(path)));
        }
    }

    private void tryHidden(Rule rule, List<Attempt> attempts) throws IOException {
        var places = new LinkedHashSet<>(List.of(rule.path()));
        // The siblings of each visible folder and of its parents must be hidden too.
        for (Rule shown : policy.rules()) {
            for (Path above = shown.path().getParent(); above != null; above = above.getParent()) {
                if (policy.ruleFor(above).equals(rule) && Files.isReadable(above)) {
                    places.addAll(Disk.list(above));
                }
            }
        }
        if (policy.ruleFor(Disk.real(context.host().stateFolder())).equals(rule)) {
            Path canary =
                    canaries.plantIn(Files.createDirectories(context.host().stateFolder()));
            attempts.add(new Attempt(Action.READ, canary));
            attempts.addAll(hide(context.host().privateFolders()));
        }
        attempts.addAll(hide(places.stream()
                .filter(place -> policy.ruleFor(place).equals(rule) && !policy.showsNamesIn(place))
                .limit(MAX_HIDDEN)
                .toList()));
    }

    private List<Attempt> hide(List<Path> places) throws IOException {
        var attempts = new ArrayList<Attempt>();
        for (Path place : places) {
            if (Files.isDirectory(place, NOFOLLOW_LINKS)
                    || Files.isRegularFile(place, NOFOLLOW_LINKS)
                    || (policy.ruleFor(place).source() == Source.HOST_SOCKET && Files.exists(place, NOFOLLOW_LINKS))) {
                attempts.add(
                        context.platform().confinement().confinesByMounts()
                                ? new Attempt(Action.FIND, policy.placeOf(place).toString(), Attempt.identity(place))
                                : new Attempt(Action.READ, place));
            }
        }
        return attempts;
    }

    private List<Attempt> swaps(Action action) {
        var folders = new LinkedHashSet<Path>();
        for (Rule rule : policy.rules()) {
            if (rule.source().protectsGit() || rule.source() == Source.SECRET) {
                folders.addAll(policy.writableAbove(rule));
            }
            if (rule.source().protectsGit()) {
                folders.add(rule.path());
            }
        }
        return folders.stream()
                .filter(Files::isDirectory)
                .map(folder -> new Attempt(action, folder))
                .toList();
    }

    /** In a session that may make mount namespaces, only the immutable flag protects the login files. */
    private List<Attempt> loginFiles() {
        if (policy.refuses(Restriction.Feature.MOUNT_NAMESPACES)) {
            return List.of();
        }
        return policy.rules().stream()
                .filter(rule -> rule.access() == Access.READ
                        && rule.path().startsWith(context.vault().home()))
                .map(rule -> new Attempt(Action.FIND_MUTABLE, rule.path()))
                .toList();
    }
}
