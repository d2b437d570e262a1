package sandvault.github;

import java.util.Optional;
import sandvault.config.GitHubSettings;
import sandvault.os.Text;
import sandvault.policy.Allowance;

/** Decides by repository and by ref. Letter case does not count in a repository's name, as on GitHub, and does in a ref's. */
public record Rules(Allowance.GitHub allowed) {
    /** Returns the name as the host has it on record, which is the only spelling that goes to the server with the token. */
    public Optional<String> listed(String repository) {
        // Unicode has letters, such as the Kelvin sign, that would compare equal to one of ASCII.
        return GitHubSettings.isRepositoryName(repository)
                ? allowed.repositories().stream()
                        .filter(repository::equalsIgnoreCase)
                        .findFirst()
                : Optional.empty();
    }

    public String requireReadable(String repository) throws Denial {
        return listed(repository).orElseThrow(() -> new Denial(notListed(repository)));
    }

    public String notListed(String repository) {
        return repository + " is not one of this session's repositories (" + Text.some(allowed.repositories(), 5) + ")";
    }

    public String requireWritable(String repository) throws Denial {
        if (allowed.push().isEmpty()) {
            throw new Denial("this session can only read, as github.push is empty or its share is read-only");
        }
        if (!listed(repository).equals(Optional.of(allowed.origin()))) {
            throw new Denial("this session can write "
                    + (allowed.origin().isEmpty() ? "to no repository" : "only to " + allowed.origin())
                    + ", and so not to " + repository);
        }
        return allowed.origin();
    }

    /** Returns why one command of a push to the origin is refused, if it is. */
    public Optional<String> objection(Push push, Push.Command command) {
        if (command.deletes()) {
            return Optional.of("a session cannot delete a ref");
        }
        if (!GitHubSettings.isRefName(command.ref())) {
            return Optional.of("a ref's name may have up to 200 letters, digits and the signs _ . / + = , @ # % -");
        }
        if (allowed.push().stream().noneMatch(pattern -> matches(pattern, command.ref()))) {
            return Optional.of("this session can push only to " + String.join(", ", allowed.push()));
        }
        // On some servers a push option merges, or changes settings.
        return push.unknownCapability().map(name -> "a session cannot push with " + name);
    }

    /** As in a refspec, the asterisk stands for any text, slashes included. */
    public static boolean matches(String pattern, String ref) {
        String[] ends = (pattern.startsWith("refs/") ? pattern : "refs/heads/" + pattern).split("\\*", 2);
        return ends.length == 1
                ? ref.equals(ends[0])
                : ref.length() > ends[0].length() + ends[1].length()
                        && ref.startsWith(ends[0])
                        && ref.endsWith(ends[1]);
    }
}
