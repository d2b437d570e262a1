package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;

/** Two networks on a cable, and nothing else: the user's machine, and a far one that serves the names *.test. */
final class Internet implements AutoCloseable {
    static final String NEAR = "10.77.0.1";
    static final String FAR = "10.77.0.2";
    /** The far side's second address. It is in no private range, and exists only on this cable. */
    static final String PUBLIC = "198.51.100.2";

    static final String COMPANY_PROXY = "http://staff:p%40ss@proxy.test:3128";
    static final String COMPANY_PROXY_IN_TLS = "https://staff:p%40ss@proxy.test:3129";

    private static final String HOSTS = "127.0.0.1 localhost inward.test\n" + NEAR + " own.test\n" + FAR
            + " allowed.test sub.allowed.test other.test proxy.test uncertified.test\n" + PUBLIC
            + " public.test second.public.test";

    /** Sessions can read it. */
    final Path folder = Scratch.folderIn(Machine.CURRENT.softwareFolder());

    final Path files = folder.resolve("files");
    final Path authority = folder.resolve("ca.pem");
    final Namespace far = Namespace.loopbackOnly();
    final Namespace near = Namespace.withNames(HOSTS, FAR);

    private final Running server;

    /** After the user's installation, whose mounts the near side then has. */
    Internet() {
        near.enter(Command.sh(
                        "ip link add name near type veth peer name far netns $1 && ip address add $2/24 dev near && ip link set near up && ip route add $3 dev near",
                        far.pid(),
                        NEAR,
                        PUBLIC))
                .output();
        far.enter(Command.sh(
                        "ip address add $1/24 dev far && ip address add $2 dev far && ip link set far up", FAR, PUBLIC))
                .output();
        Command.sh("""
                mkdir files && echo hello >files/hello
                new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
                $new -subj /CN=authority -keyout ca-key.pem -out ca.pem
                $new -subj /CN=far -keyout key.pem -out leaf.pem -CA ca.pem -CAkey ca-key.pem -addext basicConstraints=CA:FALSE \\
                    -addext subjectAltName=DNS:allowed.test,DNS:sub.allowed.test,DNS:other.test,DNS:proxy.test,DNS:behind-proxy.test,DNS:"$1"
                """, String.join(",DNS:", GitHubUrls.DOT_COM.hosts()))
                .in(folder)
                .output();
        Path script = Scratch.write(folder.resolve("internet.js"), "rw-r--r--", Scratch.resource("internet.js"));
        server = far.enter(Command.of("node", script, folder).env("PATH", System.getenv("PATH")))
                .start()
                .awaitOut("ready");
    }

    /** On the user's machine, trusting the far side's certificate. */
    Command enter(Command command) {
        for (String name : List.of("SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS")) {
            command.env(name, authority);
        }
        return near.enter(command);
    }

    /**
     * Gives GitHub's names the far side's public address. The far side ends TLS for them, and relays each connection to
     * the Unix socket that this returns, on which the caller must listen.
     */
    Path addGitHub() {
        near.enter(Command.sh("echo \"$*\" >>/etc/hosts", PUBLIC)
                        .args(GitHubUrls.DOT_COM.hosts().toArray()))
                .output();
        return folder.resolve("github.sock");
    }

    /** A line for each request so far. */
    List<String> seen() {
        return server.out().lines().skip(1).toList();
    }

    @Override
    public void close() {
        server.finish();
        near.close();
        far.close();
    }
}
