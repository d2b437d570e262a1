package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.plan.Environment;
import sandvault.policy.Inherited;

/** Tells a session's programs where its proxy is, each in the way that it understands. */
record ProxyVariables(int port, Optional<String> token) {
    static final String JAVA_OPTIONS = "JAVA_TOOL_OPTIONS";
    static final String FOR_BROWSER = "SV_BROWSER_PROXY";

    private static final String USER = "sv";

    /** The value of Proxy-Authorization. */
    static String credentials(String token) {
        return "Basic " + encodedLogin(token);
    }

    String address() {
        return "http://" + token.map(secret -> USER + ":" + secret + "@").orElse("") + "127.0.0.1:" + port;
    }

    Environment addTo(Environment base, Image copy) {
        Environment environment = base;
        for (String name : Inherited.PROXIES) {
            environment = environment.keeping(name, address());
        }
        for (String name : List.of("NO_PROXY", "no_proxy")) {
            environment = environment.keeping(name, "127.0.0.1,localhost,::1");
        }
        return environment
                .keeping("NODE_USE_ENV_PROXY", 1)
                .addingOptions("NODE_OPTIONS", "--require " + copy.guest("hide-proxy-warning.cjs"))
                .keeping("YARN_HTTP_PROXY", address())
                .keeping("YARN_HTTPS_PROXY", address())
                .addingOptions(JAVA_OPTIONS, javaProperties())
                .keeping(
                        "SV_PROXY",
                        (port + " " + token.map(ProxyVariables::encodedLogin).orElse("")).strip())
                .with("PATH", copy.guest("proxied") + ":" + base.get("PATH"));
    }

    private String javaProperties() {
        var properties = new ArrayList<String>();
        for (String scheme : List.of("http", "https")) {
            properties.addAll(List.of(scheme + ".proxyHost=127.0.0.1", scheme + ".proxyPort=" + port));
            token.ifPresent(secret ->
                    properties.addAll(List.of(scheme + ".proxyUser=" + USER, scheme + ".proxyPassword=" + secret)));
        }
        token.ifPresent(_ -> properties.add("jdk.http.auth.tunneling.disabledSchemes="));
        // Maven 3.9 and 4 use the properties above only when told to.
        properties.addAll(List.of(
                "aether.connector.http.useSystemProperties=true", "aether.transport.apache.useSystemProperties=true"));
        return "-D" + String.join(" -D", properties);
    }

    private static String encodedLogin(String token) {
        return Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(UTF_8));
    }
}
