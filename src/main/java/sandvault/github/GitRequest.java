package sandvault.github;

import java.util.regex.Pattern;
import sandvault.config.GitHubSettings;

/**
 * A request of git's smart HTTP protocol or of Git LFS. What goes to the server is put together from these parts, and is never the client's
 * own path.
 *
 * @param suffix is ".git" or empty, as the client had it, since not every server accepts both
 * @param query with its question mark, for the list of locks alone
 */
public record GitRequest(String repository, String suffix, Service service, String query) {
    private static final Pattern LOCKS_QUERY = Pattern.compile("(\\?[\\w.~%&=+-]{0,2000})?");

    public enum Service {
        REFS_TO_FETCH("GET", "/info/refs?service=git-upload-pack"),
        FETCH("POST", "/git-upload-pack"),
        REFS_TO_PUSH("GET", "/info/refs?service=git-receive-pack"),
        PUSH("POST", "/git-receive-pack"),
        LFS_BATCH("POST", "/info/lfs/objects/batch"),
        LFS_LOCKS("GET", "/info/lfs/locks"),
        LFS_VERIFY_LOCKS("POST", "/info/lfs/locks/verify");

        private final String method;
        private final String ending;

        Service(String method, String ending) {
            this.method = method;
            this.ending = ending;
        }
    }

    public static GitRequest parse(String method, String target) throws Denial {
        for (Service service : Service.values()) {
            String query =
                    service == Service.LFS_LOCKS && target.contains("?") ? target.substring(target.indexOf('?')) : "";
            if (method.equals(service.method)
                    && target.startsWith("/")
                    && target.substring(1).endsWith(service.ending + query)
                    && LOCKS_QUERY.matcher(query).matches()) {
                String path = target.substring(1, target.length() - service.ending.length() - query.length());
                String suffix = path.endsWith(".git") ? ".git" : "";
                String repository = path.substring(0, path.length() - suffix.length());
                if (GitHubSettings.isRepositoryName(repository)) {
                    return new GitRequest(repository, suffix, service, query);
                }
            }
        }
        throw new Denial("a session can only fetch, push, transfer Git LFS objects and list locks");
    }

    /** The request's target below the server's address. */
    public String targetFor(String name) {
        return "/" + name + suffix + service.ending + query;
    }
}
