package sandvault.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import sandvault.os.Failure;
import sandvault.os.Text;

/** Reads a TOML file, accepting any line endings and a byte order mark, or says what is wrong with it. */
public final class TomlFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_SHOWN = 300;

    private TomlFile() {}

    static Section read(Path file) throws IOException {
        return read(file, text(file));
    }

    static Section read(Path name, String text) {
        return new Section(name, List.of(), parse(name, text), Optional.empty());
    }

    public static String text(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new Failure(file + " is a folder, a broken symlink or a device, not a file. Move it away.");
        }
        byte[] bytes;
        try (var input = Files.newInputStream(file)) {
            bytes = input.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw new Failure(file + " is larger than 1 MiB, the limit for settings.");
        }
        return new String(bytes, UTF_8);
    }

    public static TomlParseResult parse(Path file, String saved) {
        String text = saved.replace("\r\n", "\n").replace('\r', '\n');
        if (text.indexOf(0) >= 0) {
            throw new Failure(file + " holds NUL bytes, as UTF-16 does. Save it as UTF-8.");
        }
        if (text.indexOf(0xfffd) >= 0) {
            long line = text.substring(0, text.indexOf(0xfffd) + 1).lines().count();
            throw new Failure(file + ":" + line + ": this line is not UTF-8. Save the file as UTF-8.");
        }
        text = text.startsWith("\ufeff") ? text.substring(1) : text;
        TomlParseResult result = Toml.parse(text);
        if (result.hasErrors()) {
            TomlParseError error = result.errors().getFirst();
            int line = error.position().line();
            throw new Failure(file + ":" + line + ": " + Text.abridged(String.valueOf(error.getMessage()), MAX_SHOWN)
                    + hint(text.lines().skip(line - 1).findFirst().orElse("")));
        }
        return result;
    }

    /** Points out characters that come with text pasted from a web page or a chat, and are hard to see in an editor. */
    private static String hint(String line) {
        if (line.matches(".*[\u2018\u2019\u201c\u201d].*")) {
            return ". The line has curly quotes: use straight ones.";
        }
        return line.matches(".*[\u00a0\u200b\ufeff].*")
                ? ". The line has a no-break space or an invisible mark: type it again."
                : "";
    }
}
