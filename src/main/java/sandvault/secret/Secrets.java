package sandvault.secret;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sandvault.config.FolderSettings;
import sandvault.config.SecretPattern;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.repository.Repository;
import sandvault.vault.Host;
import sandvault.vault.Project;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Vault;

/** The rules that hide secrets from a session. Each launch works them out anew. */
public final class Secrets {
    /** On Linux each takes two of the entry script's file descriptors. */
    static final int MAX_HIDDEN = 400;

    static final String FOUND_EARLIER = "a secret that `sv init` or an earlier launch found";
    static final String OTHER_NAME = "a secret that a symlink or a hard link leads to";

    private static final Set<String> TEST_FOLDERS = Set.of("test", "tests", "testdata", "fixtures", "spec");

    private Secrets() {}

    /**
     * Searches the session's projects for secrets of the known kinds, and its projects and shares for what the patterns name.
     *
     * @param policy says what the session would see otherwise
     * @param mountPoints those of the host, where a share leaves out what is mounted below it
     */
    public static List<Rule> hiding(
            Vault vault, Host host, FolderSettings settings, Policy policy, Lock.Query<Set<Path>> mountPoints)
            throws IOException {
        var rules = new ArrayList<Rule>();
        for (Share share : vault.shares()) {
            List<SecretPattern> patterns = settings.secretsIn(
                    share.owner().orElse(share.path()), vault.scope().projectOfSettings());
            boolean byKind = share.isProject() || share.owner().isPresent();
            if (share.kind() instanceof ShareKind.Toolchain
                    || !(byKind || anyHides(patterns))
                    || (share.owner().isPresent() && Repository.isGitFolder(share.path()))) {
                continue;
            }
            var skipped = new HashSet<>(mountPoints.run());
            skipped.addAll(vault.scope().outOfSight());
            for (Share other : vault.shares()) {
                skipped.add(other.path());
            }
            for (Rule rule :
                    new SecretSearch(share.path(), patterns, skipped).run(byKind, recordedIn(share, vault, host))) {
                // A symlink may lead anywhere.
                if (policy.shows(rule.path()) && canBeHidden(rule.path(), vault)) {
                    rules.add(rule);
                }
            }
        }
        if (rules.size() > MAX_HIDDEN) {
            throw tooMany(rules.getLast().path());
        }
        return rules;
    }

    /** Whether a rule was found through a symlink or a hard link, which a session could remove before the next search. */
    public static boolean isIndirect(Rule rule) {
        return rule.reason().equals(OTHER_NAME);
    }

    /** For a path from the top of its project. */
    public static boolean isAmongTests(Path file) {
        for (int i = 0; i < file.getNameCount() - 1; i++) {
            if (TEST_FOLDERS.contains(file.getName(i).toString())) {
                return true;
            }
        }
        return false;
    }

    static Failure tooMany(Path example) {
        return new Failure("a session can have up to " + MAX_HIDDEN
                + " hidden paths, and this one would have more, such as " + Text.oneLine(example)
                + ". Under [secrets] in the settings, hide a whole folder, or show what is no secret.");
    }

    private static List<Path> recordedIn(Share share, Vault vault, Host host) throws IOException {
        var files = new ArrayList<>(new RememberedSecrets(host).read());
        for (Project project : vault.scope().allProjects()) {
            if (project.share().kind() instanceof ShareKind.Project kind) {
                files.addAll(kind.secrets());
            }
        }
        files.removeIf(file -> !file.startsWith(share.path()));
        return files;
    }

    private static boolean canBeHidden(Path path, Vault vault) {
        boolean isInShare = false;
        for (Share share : vault.shares()) {
            if (share.path().startsWith(path)) {
                return false;
            }
            isInShare |= path.startsWith(share.path());
        }
        return isInShare;
    }

    private static boolean anyHides(List<SecretPattern> patterns) {
        for (SecretPattern pattern : patterns) {
            if (pattern.hides()) {
                return true;
            }
        }
        return false;
    }
}
