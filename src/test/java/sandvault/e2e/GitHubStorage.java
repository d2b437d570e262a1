package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The hosts that keep LFS objects and logs. They know nothing of GitHub's token. A request needs exactly the method,
 * host, target and headers that were signed for it.
 */
final class GitHubStorage {
    private interface Handler {
        void serve(GitHubExchange exchange) throws IOException;
    }

    private record Grant(Map<String, String> headers, Handler handler) {}

    private final GitHubUrls urls;
    private final Path directory;
    private final String secret = Scratch.name();
    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    GitHubStorage(GitHubUrls urls, Path directory) {
        this.urls = urls;
        this.directory = directory;
    }

    boolean has(GitHubRepository repository, String oid) {
        return Files.exists(file(repository, oid));
    }

    /** An action of the batch API, as are the next two. */
    Map<String, Object> upload(GitHubRepository repository, String oid) {
        String url = urls.lfsUpload() + objectPath(repository, oid) + "?actor_id=1";
        Map<String, String> headers = Map.of(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=made-up/us-east-1/s3/aws4_request,"
                        + "SignedHeaders=host;x-amz-content-sha256;x-amz-date,Signature=" + signature(url),
                "x-amz-content-sha256",
                oid,
                "x-amz-date",
                "20260101T000000Z");
        grant("PUT", url, headers, exchange -> receive(exchange, file(repository, oid), oid));
        return Map.of("href", url, "header", headers, "expires_in", 900);
    }

    Map<String, Object> verify(GitHubRepository repository, String oid) {
        String url = urls.lfsVerify() + "/" + repository.name + "/objects/" + oid + "/verify";
        Map<String, String> headers =
                Map.of("Authorization", "RemoteAuth " + signature(url), "Accept", GitHubLfs.MEDIA_TYPE);
        grant("POST", url, headers, exchange -> {
            boolean whole = exchange.json().get("size") instanceof Number size
                    && has(repository, oid)
                    && Files.size(file(repository, oid)) == size.longValue();
            exchange.replyJson(whole ? 200 : 404, Map.of());
        });
        return Map.of("href", url, "header", headers);
    }

    Map<String, Object> download(GitHubRepository repository, String oid) {
        Path file = file(repository, oid);
        String url = presign(urls.lfsDownload() + objectPath(repository, oid), exchange -> {
            exchange.with("Content-Type", "application/octet-stream");
            Files.copy(file, exchange.start(200, Files.size(file)));
        });
        return Map.of("href", url, "expires_in", 3600);
    }

    /** Gives a signed URL for a log. */
    String publish(String path, String type, byte[] content) {
        return presign(urls.logs() + path, exchange -> exchange.reply(200, type, content));
    }

    void serve(GitHubExchange exchange) throws IOException {
        Grant grant = grants.get(exchange.method() + " " + exchange.host() + exchange.target());
        if (exchange.query().containsKey("X-Amz-Signature")
                && !exchange.header("Authorization").isEmpty()) {
            refuse(exchange, 400, "InvalidArgument");
        } else if (grant == null
                || !grant.headers().entrySet().stream()
                        .allMatch(header -> exchange.header(header.getKey()).equals(header.getValue()))) {
            refuse(exchange, 403, "SignatureDoesNotMatch");
        } else {
            grant.handler().serve(exchange);
        }
    }

    private void receive(GitHubExchange exchange, Path file, String oid) throws IOException {
        if (!exchange.header("Transfer-Encoding").isEmpty()) {
            refuse(exchange, 501, "NotImplemented");
            return;
        }
        Path partial = Files.createTempFile(directory, "upload", "");
        MessageDigest digest = sha256();
        try (var out = new DigestOutputStream(Files.newOutputStream(partial), digest)) {
            exchange.copyBodyTo(out);
        }
        if (HexFormat.of().formatHex(digest.digest()).equals(oid)) {
            Files.move(partial, file, ATOMIC_MOVE);
            exchange.replyText(200, "");
        } else {
            refuse(exchange, 400, "XAmzContentSHA256Mismatch");
        }
    }

    /** The query has encoded slashes, so a proxy that decodes it breaks the signature. */
    private String presign(String url, Handler handler) {
        String signed =
                url + "?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=made-up%2Fus-east-1%2Fs3%2Faws4_request"
                        + "&X-Amz-SignedHeaders=host&X-Amz-Signature=" + signature(url);
        grant("GET", signed, Map.of(), handler);
        return signed;
    }

    private void grant(String method, String url, Map<String, String> headers, Handler handler) {
        String target = url.substring(url.indexOf(URI.create(url).getRawPath()));
        grants.put(method + " " + GitHubUrls.host(url) + target, new Grant(headers, handler));
    }

    private String signature(String url) {
        return HexFormat.of().formatHex(sha256().digest((secret + url).getBytes(UTF_8)));
    }

    private Path file(GitHubRepository repository, String oid) {
        return directory.resolve(repository.node.id() + "-" + oid);
    }

    private static String objectPath(GitHubRepository repository, String oid) {
        return "/alambic/media/%s/%s/%s/%s"
                .formatted(repository.node.get("databaseId"), oid.substring(0, 2), oid.substring(2, 4), oid);
    }

    private static void refuse(GitHubExchange exchange, int status, String code) throws IOException {
        exchange.reply(status, "application/xml", ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8));
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
