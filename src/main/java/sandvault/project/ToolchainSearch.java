package sandvault.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.os.Route;
import sandvault.policy.Policy;
import sandvault.session.VaultContext;
import sandvault.share.Refusals;
import sandvault.toolchain.SearchPath;
import sandvault.toolchain.Toolchain;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.TrustedPath;

/**
 * Finds the toolchains that the user's PATH and a project's virtualenv lead to, and that the vault lacks.
 *
 * @param context with a trust that knows of the project, whose files must not choose what is shared
 */
record ToolchainSearch(VaultContext context, Path project) {
    private static final List<String> VIRTUALENVS = List.of(".venv", "venv");

    /**
     * What the search has found.
     *
     * @param folders by each toolchain's title, what would be shared for it
     * @param refused a sentence for each folder that cannot be shared
     */
    record Found(List<Share> shares, Map<String, List<Path>> folders, List<String> refused) {}

    /** The interpreters of the project's virtualenvs. */
    static List<Path> interpretersIn(Path project) {
        var interpreters = new ArrayList<Path>();
        for (String name : VIRTUALENVS) {
            Path python = project.resolve(name).resolve("bin/python");
            if (Files.isSymbolicLink(python)) {
                interpreters.add(python);
            }
        }
        return interpreters;
    }

    /** The policy is that of the project's sessions as they would be without this search. */
    Found run(Policy policy) throws IOException {
        List<Path> leads = leads();
        var shares = new LinkedHashMap<Path, Share>();
        var found = new Found(new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
        for (Toolchain toolchain : Toolchain.all(Image.running(), context.host())) {
            List<Path> folders = trusted(toolchain.folders());
            List<Path> programs = trusted(toolchain.programs());
            if (programs.isEmpty()
                    && folders.stream().noneMatch(folder -> leads.stream().anyMatch(lead -> lead.startsWith(folder)))) {
                continue;
            }
            for (Path path : Stream.concat(folders.stream(), programs.stream()).toList()) {
                if (policy.shows(path)
                        || isOnRecord(path)
                        || shares.values().stream().anyMatch(share -> showsAllOf(share, path))) {
                    continue;
                }
                Path folder = folders.contains(path) ? path : Disk.parent(path);
                var kind = new ShareKind.Toolchain(
                        folders.contains(path) ? List.of() : programsIn(folder, shares, path), toolchain.except());
                Optional<String> reason = new Refusals(context).reason(folder, Share.Mode.READ_ONLY, kind);
                if (reason.isPresent()) {
                    found.refused()
                            .add("cannot share " + folder + " for " + toolchain.title() + ": " + reason.get() + ".");
                } else {
                    shares.put(folder, new Share(folder, FileId.of(folder), Share.Mode.READ_ONLY, Map.of(), kind));
                    found.folders()
                            .computeIfAbsent(toolchain.title(), _ -> new ArrayList<>())
                            .add(path);
                }
            }
        }
        found.shares().addAll(shares.values());
        return found;
    }

    /** Every place that the folders of PATH, the usual tools and the interpreters pass through. */
    private List<Path> leads() {
        SearchPath path = SearchPath.of(context.host());
        var starts = new ArrayList<>(path.folders());
        ToolComparison.TOOLS.forEach(tool -> path.find(tool).ifPresent(starts::add));
        for (Path python : interpretersIn(project)) {
            // A session can make such a symlink lead anywhere.
            if (Files.isExecutable(python)
                    && String.valueOf(Disk.real(python).getFileName()).matches("(python|pypy|graalpy)[\\d.t]*")) {
                starts.add(python);
            }
        }
        var leads = new ArrayList<Path>();
        for (Path start : starts) {
            Route route = Route.of(start);
            leads.addAll(route.symlinks());
            leads.add(route.end());
        }
        return leads;
    }

    /** Their real paths. */
    private List<Path> trusted(List<Path> paths) {
        return paths.stream()
                .flatMap(path -> context.trust().check(path).stream())
                .map(TrustedPath::real)
                .toList();
    }

    /** The policy has no rule for a folder of which only some entries are shown. */
    private boolean isOnRecord(Path folder) {
        return context.vault().shares().stream().anyMatch(share -> showsAllOf(share, folder));
    }

    private static boolean showsAllOf(Share share, Path path) {
        return path.startsWith(share.path())
                && share.kind() instanceof ShareKind.Toolchain kind
                && kind.only().isEmpty();
    }

    /** The program's name, with those that are shown in that folder already. */
    private List<String> programsIn(Path folder, Map<Path, Share> planned, Path program) {
        var names = new TreeSet<>(List.of(String.valueOf(program.getFileName())));
        for (Share share : Stream.concat(context.vault().shares().stream(), planned.values().stream())
                .toList()) {
            if (share.path().equals(folder) && share.kind() instanceof ShareKind.Toolchain kind) {
                names.addAll(kind.only());
            }
        }
        return List.copyOf(names);
    }
}
