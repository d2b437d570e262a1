package sandvault.ios;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Reporter;
import sandvault.policy.Policy;

/** The HTTP server. Every account and every web page can reach its port, so its paths begin with a secret. */
final class Bridge implements AutoCloseable {
    private static final int MAX_BODY = 1 << 20;
    private static final int THREADS = 16;
    private static final byte[] PNG = {(byte) 0x89, 'P', 'N', 'G'};

    private final Device device;
    private final Screenshots screenshots;
    private final Policy policy;
    private final Reporter log;
    private final String prefix;
    private final HttpServer server;
    private final ExecutorService workers =
            Executors.newFixedThreadPool(THREADS, Thread.ofPlatform().daemon().factory());

    Bridge(Device device, Screenshots screenshots, Policy policy, Reporter log) throws IOException {
        this.device = device;
        this.screenshots = screenshots;
        this.policy = policy;
        this.log = log;
        byte[] secret = new byte[16];
        new SecureRandom().nextBytes(secret);
        prefix = "/" + HexFormat.of().formatHex(secret);
        // A client that never finishes its request would hold a thread for ever.
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::handle);
        server.setExecutor(workers);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    String endpoint() {
        return "http://127.0.0.1:" + port() + prefix;
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdown();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = String.valueOf(exchange.getRequestURI().getRawPath());
            String start = path.substring(0, Math.min(path.length(), prefix.length()));
            if (!MessageDigest.isEqual(start.getBytes(UTF_8), prefix.getBytes(UTF_8))) {
                send(exchange, Reply.error(404, "not found"), Map.of());
                return;
            }
            Map<String, String> query = query(exchange);
            try {
                answer(exchange, path.substring(prefix.length()), query);
            } catch (Failure refusal) {
                send(exchange, Reply.error(400, refusal.text()), query);
            } catch (IOException e) {
                send(exchange, Reply.error(500, Failure.of(e).text()), query);
            }
            log.notice("iOS bridge: " + exchange.getRequestMethod() + " " + path.substring(prefix.length()) + " "
                    + exchange.getResponseCode());
        }
    }

    private void answer(HttpExchange exchange, String route, Map<String, String> query) throws IOException {
        String method = exchange.getRequestMethod();
        Optional<Reply> obstacle = obstacle(method, route);
        if (obstacle.isPresent()) {
            send(exchange, obstacle.get(), query);
            return;
        }
        Optional<Action> action = Action.of(method, route, query, method.equals("POST") ? body(exchange) : Map.of());
        if (action.orElse(null) instanceof Action.Screenshot(boolean inPixels)) {
            screenshot(exchange, inPixels, query);
        } else {
            send(
                    exchange,
                    action.isPresent() ? perform(action.get()) : Reply.error(404, "no route " + method + " " + route),
                    query);
        }
    }

    private Optional<Reply> obstacle(String method, String route) {
        if (!List.of("GET", "POST").contains(method)) {
            return Optional.of(Reply.error(501, "only GET and POST are served"));
        }
        return switch (device.state()) {
            case Device.State.Ready _ -> Optional.empty();
            case Device.State.Booting _ ->
                Optional.of(unavailable(route, "the simulator is still booting", "poll /ready"));
            case Device.State.Failed(String detail) ->
                Optional.of(unavailable(route, "the simulator's boot failed", detail));
        };
    }

    private static Reply unavailable(String route, String message, String detail) {
        return route.equals("/ready")
                ? Reply.error(503, message + ": " + detail)
                : Reply.error(503, message, "detail", detail);
    }

    private Reply perform(Action action) throws IOException {
        Tool tool = device.tool();
        return switch (action) {
            case Action.Ready _, Action.Screenshot _ -> new Reply(200, "OK", Map.of("ok", true));
            case Action.Iosef iosef -> Reply.of(tool.iosef(iosef.limit(), device.id(), iosef.command(), iosef.words()));
            case Action.Simctl(String command, List<String> words) ->
                Reply.of(tool.simctl(
                        Tool.SIMCTL_LIMIT,
                        Stream.concat(Stream.of(command, device.id()), words.stream())
                                .toList()));
            case Action.Install(String path) -> {
                Path folder = Files.createTempDirectory(tool.folder(), "app");
                try {
                    yield Reply.of(tool.simctl(
                            "install",
                            device.id(),
                            Bundle.copy(path, tool.context().vault(), policy, folder)
                                    .toString()));
                } finally {
                    Disk.deleteTree(folder);
                }
            }
        };
    }

    private void screenshot(HttpExchange exchange, boolean inPixels, Map<String, String> query) throws IOException {
        Screenshots.Taken taken = screenshots.take(inPixels);
        if (taken.file().isEmpty()) {
            send(
                    exchange,
                    Reply.error(
                            500,
                            "the screenshot failed: " + taken.result().complaint(),
                            "stdout",
                            taken.result().out(),
                            "stderr",
                            taken.result().err()),
                    query);
            return;
        }
        byte[] image = Files.readAllBytes(taken.file().get());
        Files.deleteIfExists(taken.file().get());
        boolean png = Arrays.equals(PNG, Arrays.copyOf(image, PNG.length));
        if (Set.of("json", "text").contains(query.getOrDefault("format", "")) || wantsJson(exchange, query)) {
            Path shown = screenshots.show(image, "screenshot-" + (inPixels ? "pixels" : "view"), png ? ".png" : ".jpg");
            send(exchange, Reply.of(new Tool.Result(0, shown.toString(), "")), query);
        } else {
            send(exchange, 200, png ? "image/png" : "image/jpeg", image);
        }
    }

    private static Map<String, Object> body(HttpExchange exchange) throws IOException {
        byte[] bytes = exchange.getRequestBody().readNBytes(MAX_BODY + 1);
        if (bytes.length > MAX_BODY) {
            // The rest is skipped, so that a client which is still sending gets to read the answer.
            exchange.getRequestBody().skip(64L * MAX_BODY);
            throw new Failure("the body is over 1 MiB");
        }
        String text = new String(bytes, UTF_8);
        return text.isBlank()
                ? Map.of()
                : Json.read(text)
                        .filter(_ -> Arrays.equals(bytes, text.getBytes(UTF_8)))
                        .orElseThrow(() -> new Failure("the body must be a JSON object in UTF-8"));
    }

    private static Map<String, String> query(HttpExchange exchange) {
        var query = new HashMap<String, String>();
        for (String pair : Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")
                .split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                query.putIfAbsent(parts[0], URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return query;
    }

    private static boolean wantsJson(HttpExchange exchange, Map<String, String> query) {
        String format = query.getOrDefault("format", "");
        return format.equals("json")
                || (!format.equals("text")
                        && String.valueOf(exchange.getRequestHeaders().get("Accept"))
                                .contains("application/json"));
    }

    private static void send(HttpExchange exchange, Reply reply, Map<String, String> query) throws IOException {
        boolean json = wantsJson(exchange, query);
        send(
                exchange,
                reply.status(),
                json ? "application/json" : "text/plain; charset=utf-8",
                (json ? Json.line(reply.json()) : reply.text()).getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] content) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, head ? -1 : content.length);
        if (!head) {
            exchange.getResponseBody().write(content);
        }
    }
}
