package sandvault.secret;

import java.util.Locale;
import java.util.regex.Pattern;
import sandvault.policy.EnvFile;

/** What a file's name says about whether it holds a secret. For some kinds its content decides. */
enum SecretKind {
    NONE(""),
    VARIABLES("a .env file"),
    CREDENTIALS("a file of credentials"),
    KEY_STORE("a private key"),
    /** Such as a .pem file, which may hold only certificates. */
    PRIVATE_KEY_IF_MARKED("a private key"),
    /** A .key file, which may be a public key or a slide show. */
    PRIVATE_KEY_UNLESS_PUBLIC("a private key"),
    /** Such as .npmrc, which mostly holds only settings. */
    CREDENTIALS_IF_ASSIGNED("a file of credentials");

    static final int MAX_READ = 64 << 10;

    private final String reason;

    SecretKind(String reason) {
        this.reason = reason;
    }

    /** This runs for every file at every launch. */
    static SecretKind of(String name) {
        int dot = name.lastIndexOf('.');
        if (name.startsWith(".") || name.endsWith(".env")) {
            SecretKind kind = ofDotfile(name);
            if (kind != NONE) {
                return kind;
            }
        }
        return switch (dot < 0 ? "" : name.substring(dot + 1)) {
            case "p12", "pfx", "jks", "ppk", "kdbx" -> KEY_STORE;
            // Android's debug.keystore is the same everywhere, and no build works without it.
            case "keystore" -> name.equals("debug.keystore") ? NONE : KEY_STORE;
            case "pem", "p8", "asc" -> PRIVATE_KEY_IF_MARKED;
            case "key" -> PRIVATE_KEY_UNLESS_PUBLIC;
            case "tfstate" -> CREDENTIALS;
            case "backup" -> name.endsWith(".tfstate.backup") ? CREDENTIALS : NONE;
            case "tfvars", "kubeconfig" -> CREDENTIALS_IF_ASSIGNED;
            case "json", "toml", "yml", "yaml", "ini" -> ofSettings(name.toLowerCase(Locale.ROOT));
            case "" ->
                name.startsWith("id_")
                        ? PRIVATE_KEY_IF_MARKED
                        : name.equals("credentials") || name.equals("kubeconfig") ? CREDENTIALS_IF_ASSIGNED : NONE;
            default -> NONE;
        };
    }

    String reason() {
        return reason;
    }

    /** Such a file in a folder of tests opens nothing, and the tests need it. */
    boolean isKey() {
        return this == KEY_STORE || this == PRIVATE_KEY_IF_MARKED || this == PRIVATE_KEY_UNLESS_PUBLIC;
    }

    boolean dependsOnContent() {
        return this == PRIVATE_KEY_IF_MARKED || this == PRIVATE_KEY_UNLESS_PUBLIC || this == CREDENTIALS_IF_ASSIGNED;
    }

    /** Given the first {@link #MAX_READ} bytes, with a character for each. */
    boolean isSecret(String content) {
        if (content.contains("PRIVATE KEY")) {
            return true;
        }
        return this == PRIVATE_KEY_UNLESS_PUBLIC
                ? !content.isEmpty() && content.length() < MAX_READ && !content.contains("-----BEGIN ")
                : this == CREDENTIALS_IF_ASSIGNED
                        && Assignment.PATTERN.matcher(content).find();
    }

    private static SecretKind ofDotfile(String name) {
        if (EnvFile.isOne(name)) {
            return EnvFile.isExample(name) ? NONE : VARIABLES;
        }
        return switch (name) {
            case ".netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token", ".secrets" -> CREDENTIALS;
            case ".npmrc", ".yarnrc", ".yarnrc.yml", ".envrc", ".mcp.json" -> CREDENTIALS_IF_ASSIGNED;
            default -> NONE;
        };
    }

    private static SecretKind ofSettings(String name) {
        if (name.contains("credential") || name.contains("secret") || name.equals("auth.json")) {
            return EnvFile.isExample(name) ? NONE : CREDENTIALS_IF_ASSIGNED;
        }
        // The keys of Google's service accounts.
        return name.contains("service") || name.contains("key") || name.contains("adminsdk")
                ? PRIVATE_KEY_IF_MARKED
                : NONE;
    }

    /** Compiled only if a project has such a file. */
    private static final class Assignment {
        /**
         * A password in a URL, or a secret's name with a value that is long or has a digit. A reference to a variable and a
         * word of a translation are neither.
         */
        static final Pattern PATTERN = Pattern.compile(
                "(?i)(token|secret|passw|api_?key|access_?key|private_?key|_auth|authident|key-data|bearer|github\\.com)"
                        + "[\\w.-]{0,40}[\"']?[ \\t]{0,9}[:= ][ \\t]{0,9}[\"']?(?=[\\w+/.~-]{0,80}\\d|[\\w+/.~-]{20})[\\w+/.~-]{6}"
                        + "|://[^/\\s:@$]{1,80}:[^/\\s@$]{1,200}@");
    }
}
