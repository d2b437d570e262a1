package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import sandvault.policy.Destination;
import sandvault.policy.Inherited;
import sandvault.session.Certificates;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The supervisor's own TLS. It trusts what the Java runtime does, and what the host's tools are told to. */
final class Tls {
    private static final List<String> SYSTEM_BUNDLES =
            List.of("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem");
    private static final int HANDSHAKE_MILLIS = 15_000;

    private final Host host;
    private final Vault vault;
    private @Nullable SSLSocketFactory factory;

    Tls(Host host, Vault vault) {
        this.host = host;
        this.vault = vault;
    }

    /** Starts TLS, and checks that the certificate is valid for the destination's host name. */
    Socket over(Socket below, Destination destination) throws IOException {
        var socket = (SSLSocket) factory().createSocket(below, destination.host(), destination.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        socket.startHandshake();
        socket.setSoTimeout(0);
        return socket;
    }

    private synchronized SSLSocketFactory factory() throws IOException {
        if (factory == null) {
            try {
                var trust = TrustManagerFactory.getInstance("PKIX");
                trust.init(authorities());
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(null, trust.getTrustManagers(), null);
                factory = context.getSocketFactory();
            } catch (GeneralSecurityException e) {
                throw new IOException("cannot read the trusted certificates: " + e.getMessage(), e);
            }
        }
        return factory;
    }

    private KeyStore authorities() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(
                Path.of(System.getProperty("java.home"), "lib/security/cacerts").toFile(), (char[]) null);
        Stream<String> named =
                Inherited.CERTIFICATE_FILES.stream().map(host::variable).filter(file -> !file.isEmpty());
        for (String file :
                Stream.concat(SYSTEM_BUNDLES.stream(), named).distinct().toList()) {
            String text =
                    Certificates.in(host.workingFolder().resolve(file), vault).orElse("");
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(text.getBytes(UTF_8)))) {
                store.setCertificateEntry("host-" + store.size(), certificate);
            }
        }
        return store;
    }
}
