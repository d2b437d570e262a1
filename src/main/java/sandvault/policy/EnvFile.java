package sandvault.policy;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A {@code .env} file, which sets environment variables. */
public final class EnvFile {
    private static final Set<String> EXAMPLE_WORDS =
            Set.of("example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema");
    private static final Set<String> SOURCE_CODE = Set.of("js", "cjs", "mjs", "ts", "py", "md");
    private static final int MAX_NAME = 100;

    private EnvFile() {}

    /** By the file's name, as in .env, .env.local and prod.env. */
    public static boolean isOne(String name) {
        return name.endsWith(".env")
                || name.equals(".dev.vars")
                || (name.startsWith(".env")
                        && ".-_~".indexOf(name.charAt(".env".length())) >= 0
                        && !SOURCE_CODE.contains(name.substring(name.lastIndexOf('.') + 1)));
    }

    /** Whether a file's name says that it holds made-up values, as in .env.example. */
    public static boolean isExample(String name) {
        String words = name.toLowerCase(Locale.ROOT).replace('-', '.').replace('_', '.');
        return !Collections.disjoint(List.of(words.split("\\.", -1)), EXAMPLE_WORDS);
    }

    /** Returns a line NAME= for each variable. Comments are left out, as they often hold an earlier value. */
    public static String namesOnly(String text) {
        var names = new LinkedHashSet<String>();
        // What ends the value that the present line is a part of, if any.
        String awaited = "";
        for (String saved : text.replace("\ufeff", "").lines().toList()) {
            String line = saved.strip();
            if (!awaited.isEmpty()) {
                awaited = unescaped(line).contains(awaited) ? "" : awaited;
                continue;
            }
            String[] nameAndValue =
                    (line.startsWith("export ") ? line.substring("export ".length()) : line).split("=", 2);
            String name = nameAndValue[0].strip();
            String value = nameAndValue[nameAndValue.length - 1].strip();
            if (nameAndValue.length == 2 && isName(name) && !isEndOfBase64(name, value)) {
                names.add(name + "=\n");
            }
            awaited = line.startsWith("#") ? "" : endOf(unescaped(value));
        }
        return String.join("", names);
    }

    /** For a value that goes on in the next line, the text that ends it. For any other, an empty string. */
    private static String endOf(String value) {
        for (String quote : List.of("\"", "'", "`")) {
            if (value.startsWith(quote)) {
                return value.indexOf(quote, 1) < 0 ? quote : "";
            }
        }
        return value.contains("-----BEGIN") && !value.contains("-----END") ? "-----END" : "";
    }

    private static String unescaped(String text) {
        return text.replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
    }

    private static boolean isName(String word) {
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            if (c != '_' && !(c < 128 && (i == 0 ? Character.isLetter(c) : Character.isLetterOrDigit(c)))) {
                return false;
            }
        }
        return !word.isEmpty() && word.length() <= MAX_NAME;
    }

    /** A line of Base64 ends in = or ==, and has letters of both cases. */
    private static boolean isEndOfBase64(String name, String value) {
        return value.startsWith("=")
                || (value.isEmpty()
                        && !name.equals(name.toUpperCase(Locale.ROOT))
                        && !name.equals(name.toLowerCase(Locale.ROOT)));
    }
}
