package sandvault.browser;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.platform.HostPackages;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Gives a session a browser of its own. It runs inside, so it reaches no more than the agent does. */
public record Browser(Kind kind, Reporter reporter, boolean mayInstall) implements Extension {
    private static final String ENDPOINT = "SV_BROWSER_ENDPOINT";
    private static final String PACKAGE = "lightpanda-io/browser/lightpanda";
    private static final int ANSWER_MILLIS = 3000;

    public enum Kind {
        ANY,
        CHROME,
        LIGHTPANDA
    }

    @Override
    public void prepare(Draft draft) throws IOException {
        if (kind != Kind.CHROME && mayInstall && !draft.context().host().isInsideSession()) {
            install(draft.context());
        }
        if (kind != Kind.LIGHTPANDA) {
            draft.allowBrowser();
        }
        draft.step("browser", kind.name().toLowerCase(Locale.ROOT));
        // No sandbox nests in Seatbelt.
        draft.step(
                "browser-sandbox",
                draft.context().platform().confinesByMounts() || !draft.policy().confined() ? "nests" : "");
        if (draft.policy().network().isRestricted()
                && !draft.context().platform().hasNetworkNamespaces()) {
            // The profile has to name the port before the browser starts.
            try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                draft.openOwnPort(free.getLocalPort());
                draft.step("browser-port", free.getLocalPort());
            }
        }
        draft.bypassProxyForLoopback();
    }

    /** The address of this session's browser, which has to answer. */
    public static String endpoint(Host host) {
        String address = host.variable(ENDPOINT);
        if (address.isEmpty()) {
            throw new Failure(ENDPOINT + " is not set. It is, inside a session that was started with --browser.");
        }
        try {
            if (URI.create(address + "/json/version").toURL().openConnection(Proxy.NO_PROXY)
                    instanceof HttpURLConnection connection) {
                connection.setConnectTimeout(ANSWER_MILLIS);
                connection.setReadTimeout(ANSWER_MILLIS);
                if (connection.getResponseCode() == HttpURLConnection.HTTP_OK) {
                    return address;
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            // The message below is the same for every cause.
        }
        throw new Failure("no browser answers at " + address + ". Start a new session with --browser.");
    }

    private void install(VaultContext context) throws IOException {
        Optional<HostPackages> packages = context.platform().hostPackages().filter(HostPackages::isAvailable);
        try {
            if (packages.isPresent() && !packages.get().provides("lightpanda")) {
                packages.get().install(PACKAGE, context.userPrograms(), reporter);
            }
        } catch (Failure failure) {
            // The session may have a copy of its own, or Chrome.
            reporter.notice("Homebrew could not install Lightpanda. --chrome does without it.");
        }
    }
}
