package sandvault.github;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.config.GitHubSettings;

/**
 * The URL of a git remote, taken apart.
 *
 * @param prefix all that comes before the path, with no password
 * @param port is -1 where the URL names none
 */
record RemoteUrl(String prefix, boolean usesHttp, String host, int port, String path) {
    private static final Pattern WITH_SCHEME = Pattern.compile(
            "(https?|ssh|git\\+ssh|git)://([^/]*@)?([\\w.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?/(.*)");

    /** As in git@github.com:acme/app. The record of a clone has a slash for the colon. */
    private static final Pattern LIKE_SCP = Pattern.compile("((?:[\\w.-]+@)?(\\w[\\w.-]*)(?::/?|/))(?!/)(.*)");

    /** Over HTTP a token can take the user's place. GitHub's are longer than its names, and GitLab's have a prefix. */
    private static final Pattern PLAIN_USER = Pattern.compile("(?!glpat-)[\\w-]{1,39}@");

    static Optional<RemoteUrl> parse(String text) {
        String url = text.replaceFirst("/*$", "").replaceFirst("\\.git$", "");
        Matcher full = WITH_SCHEME.matcher(url);
        if (full.matches()) {
            String user = Objects.requireNonNullElse(full.group(2), "");
            boolean usesHttp = full.group(1).startsWith("http");
            boolean isSecret =
                    user.contains(":") || (usesHttp && !PLAIN_USER.matcher(user).matches());
            String prefix =
                    full.group(1) + "://" + (isSecret ? "" : user) + url.substring(full.start(3), full.start(5));
            int port = full.group(4) == null ? -1 : Integer.parseInt(full.group(4));
            return Optional.of(
                    new RemoteUrl(prefix, usesHttp, full.group(3).toLowerCase(Locale.ROOT), port, full.group(5)));
        }
        Matcher brief = LIKE_SCP.matcher(url);
        return brief.matches()
                ? Optional.of(new RemoteUrl(
                        brief.group(1), false, brief.group(2).toLowerCase(Locale.ROOT), -1, brief.group(3)))
                : Optional.empty();
    }

    /** Returns the repository's name, if it lies on that server. */
    Optional<String> nameOn(URI server) {
        boolean isThere = List.of(server.getHost(), "www." + server.getHost(), "ssh." + server.getHost())
                        .contains(host)
                && (!usesHttp || (isUsual(port) && isUsual(server.getPort())) || port == server.getPort());
        String above = usesHttp ? (server.getRawPath() + "/").substring(1) : "";
        return isThere && path.startsWith(above)
                ? Optional.of(path.substring(above.length())).filter(GitHubSettings::isRepositoryName)
                : Optional.empty();
    }

    /** Returns what comes before that name, or an empty string if the URL does not end with it. */
    String prefixOf(String name) {
        return ("/" + path.toLowerCase(Locale.ROOT)).endsWith("/" + name.toLowerCase(Locale.ROOT))
                ? prefix + path.substring(0, path.length() - name.length())
                : "";
    }

    private static boolean isUsual(int port) {
        return port == -1 || port == 80 || port == 443;
    }
}
