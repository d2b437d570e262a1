package sandvault.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import sandvault.policy.Destination;

/**
 * The table {@code [github]}. docs/github.md describes each setting.
 *
 * @param url with no final slash, like the API's
 * @param repository takes the place of the one that the project's origin names
 * @param origin the file and line that set it up
 */
public record GitHubSettings(
        boolean isEnabled,
        URI url,
        URI apiUrl,
        ApiKey.From from,
        Optional<String> repository,
        List<String> push,
        List<String> repositories,
        String origin) {
    /** What {@code sv key set} calls the token. */
    public static final String KEY_NAME = "github";

    public static final String USUAL_HOST = "github.com";
    private static final String ENTERPRISE_API = "/api/v3";
    private static final List<String> USUAL_PUSH = List.of("sv/*");
    private static final int MAX_ENTRIES = 100;
    private static final int MAX_NAME = 200;

    /** For a token that is stored, where the settings have no table. */
    public static GitHubSettings ofStoredToken() {
        URI url = URI.create("https://" + USUAL_HOST);
        return new GitHubSettings(
                true,
                url,
                usualApi(url),
                new ApiKey.From.Stored(),
                Optional.empty(),
                USUAL_PUSH,
                List.of(),
                "sv key set");
    }

    static GitHubSettings read(Section table, String origin) {
        table.allowing("enabled", "url", "api_url", "env", "command", "origin", "push", "repositories");
        URI url = address(table, "url").orElse(URI.create("https://" + USUAL_HOST));
        refuseTokenOfAnotherServer(table);
        String name = "a repository's name, as in \"acme/app\"";
        List<String> push = table.strings(
                "push",
                GitHubSettings::isPattern,
                "a branch's name or a ref from refs/, with at most one *, as in \"sv/*\"");
        List<String> repositories = table.strings("repositories", GitHubSettings::isRepositoryName, name);
        if (Math.max(push.size(), repositories.size()) > MAX_ENTRIES) {
            throw table.error(
                    push.size() > MAX_ENTRIES ? "push" : "repositories", "has more than " + MAX_ENTRIES + " entries");
        }
        return new GitHubSettings(
                !table.sets("enabled") || table.isTrue("enabled"),
                url,
                address(table, "api_url").orElse(usualApi(url)),
                ApiKey.from(table),
                table.string("origin", GitHubSettings::isRepositoryName, name),
                table.sets("push") ? push : USUAL_PUSH,
                repositories,
                origin);
    }

    /** The path of a repository on its server, without {@code .git}. Servers other than GitHub have more or fewer than two parts. */
    public static boolean isRepositoryName(String text) {
        if (text.length() > MAX_NAME || text.toLowerCase(Locale.ROOT).endsWith(".git")) {
            return false;
        }
        for (String part : text.split("/", -1)) {
            if (!part.matches("[\\w.~-]+") || part.matches("\\.+|-")) {
                return false;
            }
        }
        return true;
    }

    /** A stricter form of the rules in git-check-ref-format(1). No such name means anything to a shell. */
    public static boolean isRefName(String text) {
        return text.length() <= MAX_NAME
                && text.matches("[\\p{L}\\p{M}\\p{N}_./+=,@#%-]+")
                && !text.matches("(?s).*(\\.\\.|//|/\\.|\\.lock/).*|[./].*|.*(\\.|/|\\.lock)");
    }

    public URI graphQlUrl() {
        String api = apiUrl.toString();
        return URI.create(api.endsWith(ENTERPRISE_API) ? api.replaceFirst("v3$", "graphql") : api + "/graphql");
    }

    /** The host's environment variables that hold the token. */
    public List<String> secretVariables() {
        return from instanceof ApiKey.From.Variable(String name) ? List.of(name) : List.of();
    }

    /** Tables are merged, so a project's server would else get the token that is meant for github.com. */
    private static void refuseTokenOfAnotherServer(Section table) {
        Section nearest = table.nearestWith("url", "api_url", "env", "command");
        boolean inheritsToken = table.sets("env")
                || table.sets("command")
                || nearest.path().getFirst().equals("projects");
        for (String key : List.of("url", "api_url")) {
            if (nearest.sets(key) && !nearest.sets("env") && !nearest.sets("command") && inheritsToken) {
                throw nearest.error(
                        key,
                        "needs an env or a command in the same table, so that it does not get another server's token");
            }
        }
    }

    private static boolean isPattern(String text) {
        return isRefName(text.replaceFirst("\\*", "x"));
    }

    /** GitHub's own services have a host for the API, and a company's server has a path. */
    private static URI usualApi(URI url) {
        return url.getHost().equals(USUAL_HOST) || url.getHost().endsWith(".ghe.com")
                ? URI.create(url.getScheme() + "://api." + url.getRawAuthority())
                : URI.create(url + ENTERPRISE_API);
    }

    private static Optional<URI> address(Section table, String key) {
        String expected = "an http or https address with no user, query or fragment";
        Optional<String> text =
                table.string(key, given -> given.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?"), expected);
        if (text.isEmpty()) {
            return Optional.empty();
        }
        try {
            var given = new URI(text.get().replaceFirst("/+$", "")).parseServerAuthority();
            if (Destination.of(given).isEmpty()) {
                throw table.error(key, "must be " + expected);
            }
            return Optional.of(new URI(
                    given.getScheme() + "://" + given.getRawAuthority().toLowerCase(Locale.ROOT) + given.getRawPath()));
        } catch (URISyntaxException e) {
            throw table.error(key, "must be " + expected);
        }
    }
}
