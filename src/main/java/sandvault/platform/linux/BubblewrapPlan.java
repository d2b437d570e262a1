package sandvault.platform.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.os.linux.MountTable;
import sandvault.platform.Plan;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Vault;

/** What a plan tells {@code libexec/enter} of a policy, and what the session then checks of its mounts. */
record BubblewrapPlan(Policy policy, Vault vault, Image copy, boolean local) {
    void addTo(Plan plan, Path temporaryFolder) throws IOException {
        if (policy.refuses(Restriction.Feature.ABSTRACT_SOCKETS)) {
            plan.add(
                    "program",
                    Programs.find("perl")
                            .orElseThrow(() -> new Failure(
                                    "closing abstract sockets needs Perl. Install it, or restrict the network.")));
            plan.add("program", copy.libexec("close-abstract-sockets.pl"));
        }
        var profile = new AppArmorProfile(vault);
        plan.add("program", profile.isInstalled() ? profile.launcher() : InstalledBubblewrap.program());
        List<String> options = Bubblewrap.arguments(policy, layout(), temporaryFolder);
        int seals = options.contains(Bubblewrap.SEAL) ? options.indexOf(Bubblewrap.SEAL) : options.size();
        plan.addAll("option", options.subList(0, seals));
        plan.addAll("own-copy", SshIncludes.visibleIn(policy));
        if (policy.confined()) {
            plan.add("console", "/dev/console");
        }
        plan.addAll("option", options.subList(seals, options.size()));
        plan.add("seccomp", new SeccompFiles(vault).of(policy));
        plan.addAll("view", IdMappedMounts.of(vault).values().stream().toList());
        // Where coreutils are not GNU's, only GNU's env can reset signals.
        plan.add("env", Programs.find("gnuenv").orElse(Path.of("/usr/bin/env")));
    }

    /** bubblewrap follows a symlink in a mount's source, and another session may swap one in as this one starts. */
    static void addChecks(Plan plan, Policy policy) {
        var tops = new TreeMap<Path, Path>();
        for (Path folder : policy.fixedFolders()) {
            tops.put(folder, policy.ruleFor(folder).path());
        }
        var shares = new ArrayList<Path>();
        for (Rule rule : policy.rules()) {
            if (rule.source() != Source.SHARE && !rule.source().protectsGit()) {
                continue;
            }
            Optional<Path> share = shareHolding(rule.path(), shares);
            if (share.isPresent()) {
                tops.put(rule.path(), share.get());
            } else if (rule.source() == Source.SHARE) {
                shares.add(rule.path());
            } else {
                throw new Failure(
                        "cannot protect " + rule.path() + ", as its share is hidden. `sv why` gives the cause.");
            }
        }
        for (var mount : tops.entrySet()) {
            plan.add("mount-top", MountTable.escaped(mount.getValue()));
            plan.add("mount-in-place", MountTable.escaped(mount.getKey()));
        }
    }

    private static Optional<Path> shareHolding(Path path, List<Path> shares) {
        for (Path share : shares) {
            if (path.startsWith(share)) {
                return Optional.of(share);
            }
        }
        return Optional.empty();
    }

    String describe(Path temporaryFolder) throws IOException {
        var text = new StringBuilder("bwrap");
        for (String word : Bubblewrap.arguments(policy, layout(), temporaryFolder)) {
            text.append(word.startsWith("--") ? " \\\n  " : " ").append(Text.shellWord(word));
        }
        return text + "\n# A session adds its terminal, copies of ssh's drop-in files, and the seccomp filter "
                + new SeccompFiles(vault).of(policy) + "\n";
    }

    private Bubblewrap.Layout layout() throws IOException {
        var sources = new HashMap<>(IdMappedMounts.of(vault));
        for (Path file : new LoginFiles(vault).paths()) {
            sources.put(file, copy.guest("empty"));
        }
        var files = new HashSet<Path>();
        for (Rule rule : policy.rules()) {
            if (rule.source() == Source.HOST_SOCKET && !Files.isDirectory(rule.path(), NOFOLLOW_LINKS)) {
                sources.put(rule.path(), copy.guest("empty"));
                files.add(rule.path());
            }
        }
        // Such as /bin, where it leads into /usr.
        var links = new HashMap<Path, Path>();
        for (Rule rule : policy.rules()) {
            Path path = rule.path();
            if (local
                    && rule.access() == Access.READ
                    && rule.source() == Source.BUILT_IN
                    && !vault.holds(path)
                    && Files.isSymbolicLink(path)
                    && policy.shows(Disk.real(path))) {
                links.put(path, Disk.real(path));
            }
        }
        return new Bubblewrap.Layout(sources, links, files);
    }
}
