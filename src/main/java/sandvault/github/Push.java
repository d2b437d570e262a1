package sandvault.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Text;

/**
 * The commands at the start of a request to git-receive-pack, as gitprotocol-pack(5) describes them. Only what git itself sends is accepted,
 * so that no server can read the same bytes in another way.
 */
public record Push(List<Command> commands, List<String> capabilities) {
    public static final int MAX_COMMANDS = 100;
    static final int MAX_BYTES = 256 << 10;

    private static final int HEADER = 4;
    private static final int MAX_PACKET = 65_520;
    private static final String ID = "([0-9a-f]{40}|[0-9a-f]{64})";
    private static final Pattern SHALLOW = Pattern.compile("shallow " + ID + "\n?");
    private static final Pattern COMMAND =
            Pattern.compile(ID + " " + ID + " ([^\\x00-\\x20\\x7f]{1,1000})(?:\\x00([ -~]{0,1000}))?\n?");
    private static final Pattern HARMLESS_CAPABILITY = Pattern.compile(
            "report-status(-v2)?|side-band-64k|quiet|atomic|ofs-delta|(object-format|agent|session-id)=.*");

    public record Command(String from, String to, String ref) {
        public String description() {
            return deletes() ? "delete " + ref : "push " + to.substring(0, 12) + " to " + ref;
        }

        boolean deletes() {
            return to.matches("0+");
        }
    }

    /** Reads up to the flush packet, and nothing of the pack. Before a large push, git sends one with no commands to test its login. */
    public static Push read(InputStream input) throws IOException {
        var commands = new ArrayList<Command>();
        List<String> capabilities = List.of();
        int left = MAX_BYTES;
        for (int length; (length = packetLength(input)) != 0; ) {
            left -= length;
            if (left < 0) {
                throw new Denial("the push's commands are longer than " + MAX_BYTES + " bytes, which is the limit");
            }
            String line = new String(read(input, length - HEADER), UTF_8);
            if (commands.isEmpty() && SHALLOW.matcher(line).matches()) {
                continue;
            }
            Matcher parts = COMMAND.matcher(line);
            if (!parts.matches()
                    || parts.group(1).length() != parts.group(2).length()
                    || (parts.group(4) != null && !commands.isEmpty())) {
                throw malformed();
            }
            if (parts.group(4) != null) {
                capabilities = List.of(parts.group(4).strip().split(" +", -1));
            }
            commands.add(new Command(parts.group(1), parts.group(2), parts.group(3)));
        }
        if (commands.isEmpty() && input.read() >= 0) {
            throw malformed();
        }
        return new Push(List.copyOf(commands), capabilities);
    }

    /** Returns why each command is refused, in their order, or empty if all may pass. One refusal stops them all. */
    public Optional<List<String>> objections(Rules rules) {
        if (commands.size() > MAX_COMMANDS) {
            return Optional.of(
                    Collections.nCopies(commands.size(), "a push may change up to " + MAX_COMMANDS + " refs"));
        }
        List<Optional<String>> each =
                commands.stream().map(command -> rules.objection(this, command)).toList();
        return each.stream().allMatch(Optional::isEmpty)
                ? Optional.empty()
                : Optional.of(each.stream()
                        .map(one -> one.orElse("another ref of this push was refused"))
                        .toList());
    }

    /** The reply with which a server rejects each command. git shows the reason beside the ref. */
    public byte[] rejection(List<String> reasons) {
        var lines = new ArrayList<>(List.of(packet("unpack ok\n")));
        for (int i = 0; i < commands.size(); i++) {
            lines.add(packet(
                    "ng " + commands.get(i).ref() + " SandVault: " + Text.abridged(reasons.get(i), 1000) + "\n"));
        }
        lines.add("0000");
        if (capabilities.contains("side-band-64k")) {
            lines.replaceAll(line -> packet("\1" + line));
            lines.add("0000");
        }
        return String.join("", lines).getBytes(UTF_8);
    }

    Optional<String> unknownCapability() {
        return capabilities.stream()
                .filter(name ->
                        !name.isEmpty() && !HARMLESS_CAPABILITY.matcher(name).matches())
                .findFirst();
    }

    private static String packet(String text) {
        return "%04x".formatted(text.getBytes(UTF_8).length + HEADER) + text;
    }

    /** Returns 0 for the flush packet. */
    private static int packetLength(InputStream input) throws IOException {
        String digits = new String(read(input, HEADER), ISO_8859_1);
        int length = digits.matches("[0-9a-f]{4}") ? Integer.parseInt(digits, 16) : -1;
        if (length != 0 && (length <= HEADER || length > MAX_PACKET)) {
            throw malformed();
        }
        return length;
    }

    private static byte[] read(InputStream input, int count) throws IOException {
        byte[] bytes = input.readNBytes(count);
        if (bytes.length < count) {
            throw malformed();
        }
        return bytes;
    }

    private static Denial malformed() {
        return new Denial("the push is signed, compressed or malformed, so its commands cannot be checked");
    }
}
