package sandvault.git;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A repository's URL as it was typed or stored, which may hold a password or a token. */
record Address(String text) {
    private static final Pattern PARTS =
            Pattern.compile("(?s)((?:\\w+::)?([a-zA-Z][\\w+.-]*)://)([^/]*@)?([^/?]*)([^?]*)(\\?.*)?");
    private static final Pattern GITHUB = Pattern.compile(
            "(?:https?://github\\.com/|ssh://git@github\\.com/|git@github\\.com[:/])([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?");

    /** Returns the URL without secrets. Over HTTP the user name may be a token too. */
    String clean() {
        Matcher parts = PARTS.matcher(text);
        if (!parts.matches() || parts.group(2).equals("file")) {
            return text;
        }
        String user = parts.group(3) == null || !parts.group(2).contains("ssh")
                ? ""
                : parts.group(3).replaceFirst("(?s):.*", "@");
        return parts.group(1) + user + parts.group(4) + parts.group(5);
    }

    /** The setting with which git uses the secret for the clean URL and its neighbours, and stores it nowhere. */
    Map<String, String> secretAsSetting() {
        Matcher parts = PARTS.matcher(text);
        if (clean().equals(text) || !parts.matches()) {
            return Map.of();
        }
        if (parts.group(6) != null) {
            return Map.of("url." + text + ".insteadOf", clean());
        }
        int path = parts.group(5).length() - 1;
        return Map.of(
                "url." + text.substring(0, text.length() - Math.max(0, path)) + ".insteadOf",
                clean().substring(0, clean().length() - Math.max(0, path)));
    }

    /** Returns OWNER/REPO, if the repository is on GitHub. */
    Optional<String> onGitHub() {
        Matcher matcher = GITHUB.matcher(clean());
        return matcher.matches() && !matcher.group(1).startsWith("-")
                ? Optional.of(matcher.group(1))
                : Optional.empty();
    }

    boolean usesSsh() {
        return text.matches("(?s)(git\\+)?ssh://.*|[^/:]+:(?!//|:).*");
    }

    /** Returns a value that is the same for every spelling of one repository's URL. */
    String identity() {
        return onGitHub()
                .map(name -> "github.com/" + name.toLowerCase(Locale.ROOT))
                .orElse(withoutEnding(clean()));
    }

    String name() {
        return withoutEnding(clean()).replaceFirst("(?s).*[/:]", "");
    }

    @Override
    public String toString() {
        return clean();
    }

    private static String withoutEnding(String url) {
        return url.replaceFirst("/*(/?\\.git)?/*$", "");
    }
}
