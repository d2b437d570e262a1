package sandvault.platform;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Share;

/** The rules that a share adds to a policy. */
public final class ShareRules {
    private ShareRules() {}

    public static List<Rule> of(Share share) {
        Path path = share.path();
        var rules = new ArrayList<Rule>();
        rules.add(
                switch (share.mode()) {
                    case READ_ONLY -> new Rule(path, Access.READ, "a shared folder", Source.SHARE_READ_ONLY);
                    case WRITABLE -> new Rule(path, Access.WRITE, "a shared folder", Source.SHARE);
                    case WRITABLE_GIT -> new Rule(path, Access.WRITE, "a shared folder", Source.SHARE_WRITABLE_GIT);
                });
        for (Path git : share.repositories().keySet()) {
            rules.add(new Rule(git, Access.READ, Rule.GIT_REASON, Source.SHARE_GIT));
        }
        return rules;
    }
}
