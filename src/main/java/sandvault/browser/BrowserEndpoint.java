package sandvault.browser;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import sandvault.os.Failure;
import sandvault.vault.Host;

/** What {@code sv --endpoint} prints. */
public final class BrowserEndpoint {
    private static final String ENDPOINT = "SV_BROWSER_ENDPOINT";

    private static final int ANSWER_MILLIS = 3000;

    private BrowserEndpoint() {}

    /** The address of this session's browser, which has to answer. */
    public static String of(Host host) {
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
}
