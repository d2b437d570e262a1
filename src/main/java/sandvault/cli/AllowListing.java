package sandvault.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.config.Presets;
import sandvault.network.Allowed;
import sandvault.os.Console;
import sandvault.os.Image;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.policy.Destination;
import sandvault.policy.LocalAddresses;
import sandvault.policy.Network;
import sandvault.project.AllowListEditor;

/** What {@code sv allow} shows without a host, and its question. */
final class AllowListing {
    private final Invocation invocation;
    private final String place;
    private final Network network;
    private final Allowed lasting;
    private final Allowed temporary;
    private final Map<String, Long> refusals;

    AllowListing(AllowListEditor editor, Network network, Invocation invocation) throws IOException {
        this.invocation = invocation;
        this.place = editor.place();
        this.network = network;
        this.lasting = editor.lasting();
        this.temporary = editor.temporary();
        this.refusals = editor.refusals(network);
    }

    void print() {
        invocation.report(this::text, this::object);
    }

    /** Asks on a terminal which of the refused hosts to allow. */
    List<String> pick() {
        Console console = invocation.console();
        if (refusals.isEmpty() || invocation.line().has(Option.JSON) || !console.isTerminal()) {
            return List.of();
        }
        while (true) {
            Optional<List<String>> picked = picked(
                    console.ask("Which shall be allowed? Type their numbers, or Enter for none."),
                    List.copyOf(refusals.keySet()));
            if (picked.isPresent()) {
                return picked.get();
            }
            console.notice("Type numbers from 1 to " + refusals.size() + ", or press Ctrl-C.");
        }
    }

    /** Empty unless the answer is a list of numbers of those hosts. */
    static Optional<List<String>> picked(String answer, List<String> hosts) {
        List<String> words = Stream.of(answer.split("[\\s,]+"))
                .filter(word -> !word.isEmpty())
                .toList();
        return words.stream().allMatch(word -> word.matches("[1-9]\\d{0,5}") && Integer.parseInt(word) <= hosts.size())
                ? Optional.of(words.stream()
                        .map(word -> hosts.get(Integer.parseInt(word) - 1))
                        .distinct()
                        .toList())
                : Optional.empty();
    }

    private String text() {
        var text = new StringBuilder("The network " + place + " is "
                + (network.mode() == Network.Mode.ALLOW_LIST ? "an allow-list" : network.mode()) + ".\n");
        if (lasting.hasEntries()) {
            text.append("Allowed: ").append(String.join(", ", lasting.words())).append('\n');
        }
        if (temporary.hasEntries()) {
            text.append("Allowed once: ")
                    .append(String.join(", ", temporary.words()))
                    .append('\n');
        }
        if (refusals.isEmpty()) {
            return text + "No recent refusal is left to allow. `sv policy` shows the whole list.\n";
        }
        var table = new Table("", "REFUSED", "TIMES", "");
        var presets = new Presets(Image.running());
        int number = 1;
        for (var refusal : refusals.entrySet()) {
            table.add(
                    number++,
                    refusal.getKey(),
                    refusal.getValue(),
                    remark(Destination.parse(refusal.getKey(), 443).orElseThrow(), presets));
        }
        return text + "\n" + table;
    }

    private String remark(Destination host, Presets presets) {
        if (host.isAddress() && !LocalAddresses.isPublic(InetAddress.ofLiteral(host.host()), _ -> false)) {
            return host.isLoopback() ? "a port of this machine" : "a local or private address";
        }
        return presets.toOffer(host, network)
                .map(preset -> "in the preset " + preset)
                .orElse("");
    }

    private Object object() {
        return Json.object(
                "network", network.mode().toString(),
                "allowed", object(lasting),
                "once", object(temporary),
                "refused",
                        refusals.entrySet().stream()
                                .map(one -> Json.object("host", one.getKey(), "count", one.getValue()))
                                .toList());
    }

    private static Object object(Allowed allowed) {
        return Json.object("hosts", allowed.hosts(), "reach", allowed.reach(), "publish", allowed.publish());
    }
}
