package sandvault.repository;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Parses one of git's configuration files. Asking git would cost every launch a process for each file. */
final class GitConfig {
    /** The section and the name are in lower case. The subsection is empty if there is none. */
    record Setting(String section, String subsection, String name, String value) {
        String key() {
            return section + (subsection.isEmpty() ? "" : "." + subsection) + "." + name;
        }
    }

    private final String text;
    private final List<Setting> settings = new ArrayList<>();
    private int position;
    private String section = "";
    private String subsection = "";

    private GitConfig(String text) {
        this.text = text;
    }

    /** Skips what it cannot parse. git would stop with an error there, and run nothing. */
    static List<Setting> parse(String text) {
        var parser = new GitConfig(text.replace("\r\n", "\n"));
        parser.readAll();
        return parser.settings;
    }

    private void readAll() {
        while (position < text.length()) {
            char c = peek();
            if (c == '[') {
                readHeader();
            } else if (c == '#' || c == ';') {
                skipLine();
            } else if (isInName(c)) {
                readSetting();
            } else {
                position++;
            }
        }
    }

    private void readHeader() {
        position++;
        // The older form is [section.subsection].
        String[] names = readName().split("\\.", 2);
        section = names[0];
        var quoted = new StringBuilder(names.length > 1 ? names[1] : "");
        skipBlanks();
        if (peek() == '"') {
            position++;
            quoted.append(quoted.isEmpty() ? "" : ".");
            for (char c = next(); c != '"' && c != '\n'; c = next()) {
                quoted.append(c == '\\' ? next() : c);
            }
        }
        subsection = quoted.toString();
    }

    private void readSetting() {
        String name = readName();
        skipBlanks();
        settings.add(new Setting(section, subsection, name, next() == '=' ? readValue() : ""));
    }

    private String readValue() {
        var value = new StringBuilder();
        int length = 0;
        boolean quoted = false;
        for (char c = next(); c != '\n'; c = next()) {
            if (!quoted && (c == '#' || c == ';')) {
                skipLine();
                break;
            }
            if (!quoted && isBlank(c)) {
                // Unquoted white space counts only between words.
                value.append(value.isEmpty() ? "" : String.valueOf(c));
                continue;
            }
            if (c == '"') {
                quoted = !quoted;
            } else {
                value.append(c == '\\' ? escaped(next()) : String.valueOf(c));
            }
            length = value.length();
        }
        return value.substring(0, length);
    }

    private static String escaped(char c) {
        return switch (c) {
            case '\n' -> "";
            case 'n' -> "\n";
            case 't' -> "\t";
            case 'b' -> "\b";
            default -> String.valueOf(c);
        };
    }

    private String readName() {
        int start = position;
        while (isInName(peek())) {
            position++;
        }
        return text.substring(start, position).toLowerCase(Locale.ROOT);
    }

    private void skipBlanks() {
        while (isBlank(peek())) {
            position++;
        }
    }

    private void skipLine() {
        while (peek() != '\n') {
            position++;
        }
    }

    /** Returns the current character, or a line break at and beyond the end of the text. */
    private char peek() {
        return position < text.length() ? text.charAt(position) : '\n';
    }

    private char next() {
        char c = peek();
        position++;
        return c;
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t' || c == '\r';
    }

    private static boolean isInName(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '.');
    }
}
