package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;

/**
 * A submodule that the user has checked out. It comes from their index, since the sandbox chooses the paths in its commits.
 *
 * @param path from the project's top
 * @param recorded the commit that the index names
 */
record Submodule(String path, Path checkout, String recorded) {
    private static final String GITLINK = "160000 ";

    static List<Submodule> allIn(Path top, HostTools tools) throws IOException {
        var all = new ArrayList<Submodule>();
        recordedIn(top, tools).forEach((path, commit) -> {
            if (Files.exists(top.resolve(path).resolve(".git"), NOFOLLOW_LINKS)) {
                all.add(new Submodule(path, top.resolve(path), commit));
            }
        });
        return all;
    }

    /** The commit that the index names for each path, whether or not that is checked out. */
    static Map<String, String> recordedIn(Path top, HostTools tools) throws IOException {
        var commits = new LinkedHashMap<String, String>();
        for (String entry : tools.list(top, "ls-files", "--stage", "-z")) {
            if (entry.startsWith(GITLINK)) {
                commits.put(entry.substring(entry.indexOf('\t') + 1), entry.split(" ", -1)[1]);
            }
        }
        return commits;
    }

    /** Whether sv may run git there. A symlink in its place could lead back to the project. */
    boolean isTrusted(HostTools tools) {
        return Disk.real(checkout).equals(checkout)
                && tools.context().trust().check(checkout.resolve(".git")).isPresent();
    }

    boolean has(String commit, HostTools tools) throws IOException {
        return tools.tryGit(checkout, "cat-file", "-e", commit).succeeded();
    }

    /**
     * Gets a commit and its large files from the submodule at that path in the clone. Returns false if the clone lacks
     * the commit.
     */
    boolean fetch(String commit, String pathInClone, InClone clone, HostTools tools) throws IOException {
        var inside = new InClone(clone.context(), clone.folder().resolve(pathInClone), clone.reporter());
        if (!has(commit, tools)
                && !tools.with(Map.of("fetch.fsckObjects", "true"))
                        .tryGit(
                                checkout,
                                "fetch",
                                "--quiet",
                                "--no-tags",
                                "--no-recurse-submodules",
                                "--no-write-fetch-head",
                                "--upload-pack="
                                        + RemoteSetting.server(tools.context().vault(), "upload-pack", inside.folder()),
                                RemoteSetting.NOWHERE,
                                "+" + commit + ":refs/remotes/" + RemoteSetting.USUAL + "/" + commit.substring(0, 12))
                        .succeeded()) {
            return false;
        }
        LargeFiles.receive(Project.local(checkout, tools), List.of(commit, "--not", "HEAD"), inside, tools);
        return true;
    }

    /** Compares the commit with what is checked out, since that is what an update of the submodule replaces. */
    MergeRisks risksOf(String commit, HostTools tools) throws IOException {
        return new MergeRisks(checkout, commit, ChangedFile.list(checkout, tools, "HEAD", commit), tools);
    }
}
