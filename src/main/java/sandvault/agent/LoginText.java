package sandvault.agent;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sandvault.config.Agent;
import sandvault.os.Json;
import sandvault.plan.SessionVariables;

/** Tells whether a file holds a login. Most such files also exist before the first sign-in, and after a sign-out. */
final class LoginText {
    /** The first group of each is the secret. */
    private static final Map<String, Pattern> TEXT_FORMATS = Map.of(
            ".config/gh/hosts.yml", Pattern.compile("(?m)^[ \\t]*+oauth_token:[ \\t]*+[\"']?([\\w-]+)"),
            ".git-credentials", urlWithPassword(),
            ".config/git/credentials", urlWithPassword(),
            ".netrc", Pattern.compile("(?m)^(?![ \\t]*+#).*?(?<!\\S)password\\s++\"?([^\\s\"]+)"));

    private static final Pattern SECRET_FIELD = Pattern.compile("(?i).*token|.*api_?key|key|access|refresh");

    private LoginText() {}

    /** The entry is FILE, or FILE#FIELD for a JSON file in which only that top-level field counts. */
    static boolean holdsLogin(String entry, String text) {
        String file = Agent.fileOf(entry);
        Pattern format = TEXT_FORMATS.get(file);
        if (format != null) {
            return format.matcher(text).results().anyMatch(match -> isSecret(match.group(1)));
        }
        if (!file.equals(entry)) {
            String field = entry.substring(file.length() + 1);
            return Json.readCommented(text)
                    .filter(tree -> holdsSecret(tree.get(field), true))
                    .isPresent();
        }
        String content = text.strip();
        if (!content.startsWith("{") && !content.startsWith("[")) {
            // It is a bare token, or one that is encrypted with a key which the session has too.
            return isSecret(content);
        }
        // The wrapper lets the file be an array.
        return Json.readCommented("{\"all\":" + content + "\n}")
                .filter(tree -> holdsSecret(tree, false))
                .isPresent();
    }

    private static boolean holdsSecret(@Nullable Object value, boolean isSecretField) {
        return switch (value) {
            case String text -> isSecretField && isSecret(text);
            case List<?> items -> items.stream().anyMatch(item -> holdsSecret(item, false));
            case Map<?, ?> table ->
                table.entrySet().stream()
                        .anyMatch(field -> holdsSecret(field.getValue(), isSecretField(field, isSecretField)));
            case null, default -> false;
        };
    }

    /** Within a table of tokens, each is named after its host. */
    private static boolean isSecretField(Map.Entry<?, ?> field, boolean isInSecretField) {
        String name = String.valueOf(field.getKey());
        return SECRET_FIELD.matcher(name).matches() || (isInSecretField && name.contains("://"));
    }

    /** In place of an API key, pi accepts a variable after $ and a command after an exclamation mark. */
    private static boolean isSecret(String value) {
        return !value.isBlank()
                && !value.matches("(?s)\\$\\{?[A-Z_][A-Z0-9_]*}?|!\\S+ .*")
                && !value.endsWith(SessionVariables.PLACEHOLDER_ENDING);
    }

    private static Pattern urlWithPassword() {
        return Pattern.compile("(?m)^\\w++://[^:@/\\s]*+:([^@\\s]++)@");
    }
}
