package sandvault.home;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Background;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;

/** The image on the user's clipboard, for {@code sv cp --clipboard}. Nothing else there is ever handed over. */
public final class Clipboard {
    private static final int MAX_BYTES = 100 << 20;
    private static final Duration LIMIT = Duration.ofSeconds(20);
    private static final String PNG_START = "\u0089PNG\r\n";
    /** AppleScript prints data as this, then hexadecimal digits, and then a closing mark. */
    private static final String APPLESCRIPT_START = "data PNGf";

    private Clipboard() {}

    public static Parcel.Entry image(VaultContext context) throws IOException {
        List<String> command = context.platform().system().clipboardCommand(context.host());
        String name = command.getFirst();
        TrustedPath program = context.userPrograms()
                .find(name)
                .orElseThrow(() -> new Failure("reading the clipboard needs " + name + ". Install "
                        + (name.equals("wl-paste") ? "wl-clipboard" : "it") + "."));
        Process process = context.userPrograms()
                .builder(program, command.subList(1, command.size()))
                .start();
        var inTime = Background.start(() -> Programs.endsWithin(process, LIMIT));
        byte[] printed = process.getInputStream().readNBytes(MAX_BYTES + 1);
        if (printed.length > MAX_BYTES) {
            process.destroyForcibly();
            throw new Failure("the clipboard holds more than 100 MiB. Save the image, and name that file.");
        }
        Optional<byte[]> image = inTime.await() && process.exitValue() == 0 ? png(printed) : Optional.empty();
        if (image.isEmpty()) {
            String said = new String(process.getErrorStream().readNBytes(200), UTF_8).strip();
            throw new Failure("the clipboard holds no PNG image"
                    + (said.isEmpty() ? "" : " (" + name + ": " + said + ")") + ", so nothing was copied.");
        }
        return new Parcel.Entry("clipboard.png", 0644, () -> new ByteArrayInputStream(image.get()));
    }

    /** xclip prints the clipboard's text whatever type it is asked for, and that may be a password. */
    static Optional<byte[]> png(byte[] printed) {
        String text = new String(printed, ISO_8859_1);
        if (text.startsWith(PNG_START)) {
            return Optional.of(printed);
        }
        Matcher data = Pattern.compile("\\W{1,2}" + APPLESCRIPT_START + "(\\p{XDigit}++)")
                .matcher(text);
        return data.lookingAt() && data.group(1).length() % 2 == 0
                ? png(HexFormat.of().parseHex(data.group(1)))
                : Optional.empty();
    }
}
