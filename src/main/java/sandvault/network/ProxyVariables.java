package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import sandvault.policy.Inherited;
import sandvault.session.Draft;

/** Tells a session's programs where its proxy is, each in the way that it understands. */
record ProxyVariables(int port, Optional<String> token) {
    private static final String USER = "sv";

    /** The value of Proxy-Authorization. */
    static String credentials(String token) {
        return "Basic " + encodedLogin(token);
    }

    String address() {
        return "http://" + token.map(secret -> USER + ":" + secret + "@").orElse("") + "127.0.0.1:" + port;
    }

    void addTo(Draft draft) {
        for (String name : Inherited.PROXIES) {
            draft.keptVariable(name, address());
        }
        for (String name : List.of("NO_PROXY", "no_proxy")) {
            draft.keptVariable(name, "127.0.0.1,localhost,::1");
        }
        draft.keptVariable("NODE_USE_ENV_PROXY", 1);
        String preload = "--require " + draft.context().copy().guest("hide-proxy-warning.cjs");
        draft.keptVariable("NODE_OPTIONS", (draft.variable("NODE_OPTIONS") + " " + preload).strip());
        draft.keptVariable("YARN_HTTP_PROXY", address());
        draft.keptVariable("YARN_HTTPS_PROXY", address());
        addJavaOptions(draft, javaProperties());
        draft.keptVariable(
                "SV_PROXY",
                (port + " " + token.map(ProxyVariables::encodedLogin).orElse("")).strip());
        draft.variable("PATH", draft.context().copy().guest("proxied") + ":" + draft.variable("PATH"));
    }

    static void addJavaOptions(Draft draft, String properties) {
        draft.keptVariable("JAVA_TOOL_OPTIONS", (draft.variable("JAVA_TOOL_OPTIONS") + " " + properties).strip());
    }

    private String javaProperties() {
        var properties = new ArrayList<String>();
        for (String scheme : List.of("http", "https")) {
            properties.addAll(List.of(scheme + ".proxyHost=127.0.0.1", scheme + ".proxyPort=" + port));
            token.ifPresent(secret ->
                    properties.addAll(List.of(scheme + ".proxyUser=" + USER, scheme + ".proxyPassword=" + secret)));
        }
        token.ifPresent(_ -> properties.add("jdk.http.auth.tunneling.disabledSchemes="));
        // Maven 3.9 and 4 heed the others only when told to.
        properties.addAll(List.of(
                "aether.connector.http.useSystemProperties=true", "aether.transport.apache.useSystemProperties=true"));
        return "-D" + String.join(" -D", properties);
    }

    private static String encodedLogin(String token) {
        return Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(UTF_8));
    }
}
