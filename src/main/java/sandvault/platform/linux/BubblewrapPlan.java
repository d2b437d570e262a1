package sandvault.platform.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.plan.EntryStep;
import sandvault.policy.Access;
import sandvault.policy.EnvFile;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Vault;

/** What a plan tells {@code libexec/enter} of a policy. */
record BubblewrapPlan(Policy policy, Vault vault, Image copy, boolean local) {

    private static final int MAX_ENV_FILE = 256 << 10;

    List<EntryStep> steps(Path temporaryFolder, boolean overSsh) throws IOException {
        var steps = new ArrayList<EntryStep>();
        // Where coreutils are not GNU's, only GNU's env can reset signals.
        Path env = Programs.find("gnuenv").orElse(Path.of("/usr/bin/env"));
        steps.add(new EntryStep.UseBubblewrap(seccompFilter(), env, program()));
        var options = new ArrayList<>(Bubblewrap.arguments(policy, layout(), temporaryFolder));
        if (overSsh) {
            options.remove(Bubblewrap.DIE_WITH_PARENT);
        }
        int seals = options.contains(Bubblewrap.SEAL) ? options.indexOf(Bubblewrap.SEAL) : options.size();
        steps.add(new EntryStep.BubblewrapOptions(options.subList(0, seals)));
        for (Path file : SshIncludes.visibleIn(policy)) {
            steps.add(new EntryStep.CopyFile(file));
        }
        for (Path hidden : policy.pathsFrom(Source.SECRET)) {
            steps.add(keepHidden(hidden));
        }
        landlock().ifPresent(steps::add);
        if (policy.containers().isPresent() || policy.reachesContainerFiles()) {
            steps.addAll(ContainerSteps.of(policy, vault, copy));
        }
        if (policy.confined()) {
            steps.add(new EntryStep.BindTerminal(Path.of("/dev/console")));
        }
        steps.add(new EntryStep.BubblewrapOptions(options.subList(seals, options.size())));
        // The check goes by the owner of the top folder, which a container may have changed.
        if (!policy.reachesContainerFiles()) {
            for (Path view : IdMappedMounts.of(vault).values()) {
                steps.add(new EntryStep.RequireView(view));
            }
        }
        return steps;
    }

    private EntryStep keepHidden(Path path) {
        Map<Path, Path> views = IdMappedMounts.of(vault);
        Path top = Disk.parent(path);
        while (!views.containsKey(top) && top.getParent() != null) {
            top = Disk.parent(top);
        }
        String name = String.valueOf(path.getFileName());
        // Programs stop at an empty JSON file, as at a damaged one.
        String shown = EnvFile.isOne(name)
                ? EnvFile.namesOnly(Disk.readUntrusted(path, MAX_ENV_FILE).orElse(""))
                : name.endsWith(".json") ? "{}" : "";
        return new EntryStep.KeepHidden(views.getOrDefault(top, top), top, top.relativize(path), shown.stripTrailing());
    }

    private Optional<EntryStep> landlock() {
        var closed = new ArrayList<String>();
        if (policy.refuses(Restriction.Feature.ABSTRACT_SOCKETS)) {
            closed.add("sockets");
        }
        if (policy.refuses(Restriction.Feature.FOREIGN_FOLDERS)) {
            closed.add("folders");
        }
        return closed.isEmpty()
                ? Optional.empty()
                : Optional.of(new EntryStep.WrapInit(List.of(
                        Programs.find("perl").orElse(Path.of("/usr/bin/perl")).toString(),
                        copy.guest("landlock.pl").toString(),
                        String.join(",", closed))));
    }

    private Path seccompFilter() {
        return new SeccompFiles(vault).of(filterFor(policy));
    }

    static Seccomp.Kind filterFor(Policy policy) {
        if (policy.refuses(Restriction.Feature.MOUNT_NAMESPACES)) {
            return Seccomp.Kind.STRICT;
        }
        return policy.containers().isPresent() ? Seccomp.Kind.CONTAINERS : Seccomp.Kind.USUAL;
    }

    private Path program() {
        var profile = new AppArmorProfile(vault);
        return profile.isInstalled() ? profile.launcher() : InstalledBubblewrap.program();
    }

    String describe(Path temporaryFolder) throws IOException {
        var text = new StringBuilder("bwrap");
        for (String word : Bubblewrap.arguments(policy, layout(), temporaryFolder)) {
            text.append(word.startsWith("--") ? " \\\n  " : " ").append(Text.shellWord(word));
        }
        return text + "\n# A session adds its terminal, copies of ssh's drop-in files, and the seccomp filter "
                + seccompFilter() + "\n";
    }

    private Bubblewrap.Layout layout() throws IOException {
        var sources = new HashMap<>(IdMappedMounts.of(vault));
        for (Path file : LinuxLayout.loginFiles(vault)) {
            sources.put(file, copy.guest("empty"));
        }
        if (local && policy.containers().isPresent()) {
            sources.put(TunDevice.USUAL, new TunDevice(vault).usable());
        }
        var files = new HashSet<Path>();
        for (Rule rule : policy.rules()) {
            if ((rule.source() == Source.HOST_SOCKET || rule.source() == Source.SECRET)
                    && !Files.isDirectory(rule.path(), NOFOLLOW_LINKS)) {
                sources.put(rule.path(), copy.guest("empty"));
                files.add(rule.path());
            }
        }
        // Some system folders are symlinks, such as /bin where it leads into /usr.
        var symlinks = new HashMap<Path, Path>();
        for (Rule rule : policy.rules()) {
            Path path = rule.path();
            if (local
                    && rule.access() == Access.READ
                    && rule.source() == Source.BUILT_IN
                    && !vault.holds(path)
                    && Files.isSymbolicLink(path)
                    && policy.shows(Disk.real(path))) {
                symlinks.put(path, Disk.real(path));
            }
        }
        return new Bubblewrap.Layout(sources, symlinks, files);
    }
}
