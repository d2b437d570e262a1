package sandvault.e2e;

/** An error that GitHub would report. GraphQL reports it in the body of a response with status 200. */
final class GitHubRefusal extends RuntimeException {
    final int status;

    GitHubRefusal(int status, String message) {
        super(message);
        this.status = status;
    }

    static GitHubRefusal notFound() {
        return new GitHubRefusal(404, "Not Found");
    }

    /** Refuses a well-formed request that the present state does not allow. */
    static void unless(boolean allowed, String message) {
        if (!allowed) {
            throw new GitHubRefusal(422, message);
        }
    }
}
