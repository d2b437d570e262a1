package sandvault.e2e;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Where the parts of a {@link GitHubServer} are. No URL ends in a slash. */
record GitHubUrls(
        String web, String rest, String graphQl, String lfsUpload, String lfsVerify, String lfsDownload, String logs) {
    static final GitHubUrls DOT_COM = new GitHubUrls(
            "https://github.com",
            "https://api.github.com",
            "https://api.github.com/graphql",
            "https://github-cloud.s3.amazonaws.com",
            "https://lfs.github.com",
            "https://github-cloud.githubusercontent.com",
            "https://results-receiver.actions.githubusercontent.com");

    /** Storage is at localhost, the one other name that loopback has on every system. */
    static GitHubUrls enterprise(int port) {
        String web = "http://127.0.0.1:" + port;
        String storage = "http://localhost:" + port;
        return new GitHubUrls(web, web + "/api/v3", web + "/api/graphql", storage, storage, storage, storage);
    }

    static String host(String url) {
        return URI.create(url).getHost();
    }

    List<String> storageHosts() {
        return Stream.of(lfsUpload, lfsVerify, lfsDownload, logs)
                .map(GitHubUrls::host)
                .distinct()
                .toList();
    }

    List<String> hosts() {
        return Stream.concat(Stream.of(host(web), host(rest)), storageHosts().stream())
                .distinct()
                .toList();
    }
}
