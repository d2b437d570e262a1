package sandvault.os;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes stored records, which are Java properties with a format version. */
public final class Fields {
    private static final String FORMAT = "format";

    private Fields() {}

    public static Properties read(Path file) throws IOException {
        var fields = new Properties();
        fields.load(new StringReader(Files.readString(file)));
        return fields;
    }

    /** Refuses any other format. */
    public static Properties read(Path file, String format, String remedy) throws IOException {
        return read(file, Set.of(format), remedy);
    }

    public static Properties read(Path file, Set<String> formats, String remedy) throws IOException {
        Properties fields = read(file);
        if (!formats.contains(fields.getProperty(FORMAT, ""))) {
            throw new Failure(file + " is damaged or comes from a newer sv. " + remedy);
        }
        return fields;
    }

    public static String text(Properties fields, @Nullable String comment) throws IOException {
        var text = new StringWriter();
        fields.store(text, comment);
        return text.toString();
    }
}
