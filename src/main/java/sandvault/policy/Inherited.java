package sandvault.policy;

import java.util.List;

/** The host's environment variables that a session inherits. It inherits no others. */
public final class Inherited {
    /** These are set inside even when they are unset on the host. */
    public static final List<String> ALWAYS = List.of("TERM", "VERBOSE");

    public static final List<String> WHEN_SET = List.of(
            "COLORTERM",
            "LANG",
            "LC_ALL",
            "LC_CTYPE",
            "LC_COLLATE",
            "LC_MESSAGES",
            "LC_MONETARY",
            "LC_NUMERIC",
            "LC_TIME",
            "LANGUAGE",
            "TZ",
            "NO_PROXY",
            "no_proxy");

    /** These shape what programs print and do, and name no file and no account. They enter when they are set. */
    public static final List<String> PREFERENCES = List.of(
            "NO_COLOR",
            "FORCE_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "COLORFGBG",
            "LS_COLORS",
            "LSCOLORS",
            "TERM_PROGRAM",
            "TERM_PROGRAM_VERSION",
            "TERMINAL_EMULATOR",
            "LC_TERMINAL",
            "LC_TERMINAL_VERSION",
            "VTE_VERSION",
            "KONSOLE_VERSION",
            "CI",
            "DO_NOT_TRACK");

    /** These choose a toolchain, and are left out when the session cannot see its folder. */
    public static final List<String> TOOL_FOLDERS = List.of("VIRTUAL_ENV", "JAVA_HOME", "GOROOT");

    /** These are left out when they hold a user name or password. */
    public static final List<String> PROXIES =
            List.of("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy");

    /** These are left out when the session cannot see the folder. For a folder of certificates it then gets a copy. */
    public static final List<String> FOLDERS = List.of("TERMINFO", "SSL_CERT_DIR");

    /** When the session cannot see the file, it gets a copy of the certificates in it. */
    public static final List<String> CERTIFICATE_FILES = List.of(
            "SSL_CERT_FILE",
            "NODE_EXTRA_CA_CERTS",
            "CURL_CA_BUNDLE",
            "REQUESTS_CA_BUNDLE",
            "GIT_SSL_CAINFO",
            "PIP_CERT",
            "CARGO_HTTP_CAINFO",
            "NPM_CONFIG_CAFILE",
            "npm_config_cafile",
            "DENO_CERT",
            "NIX_SSL_CERT_FILE",
            "CODEX_CA_CERTIFICATE",
            "AWS_CA_BUNDLE");

    private Inherited() {}
}
