package sandvault.os;

import java.time.Duration;
import java.util.List;

public final class Text {
    private Text() {}

    /** Makes text safe for a terminal. Line breaks and tabs stay; other control and direction marks become "?". */
    public static String printable(String text) {
        var result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            result.append(steersTerminal(c) ? '?' : c);
        }
        return result.toString();
    }

    /** For a name that a session chose, which must not add lines of its own to a message. */
    public static String oneLine(Object name) {
        return name.toString().replace('\n', '?');
    }

    /** Whether {@link #printable} would replace the character. */
    public static boolean steersTerminal(int c) {
        boolean direction = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return direction || (Character.isISOControl(c) && c != '\n' && c != '\t');
    }

    /** The JVM turns bytes that are not UTF-8 into U+FFFD, and passing that on would alter them. */
    public static boolean hasLostBytes(String text) {
        return text.indexOf(0xfffd) >= 0;
    }

    public static String requireUtf8(String text, String what) {
        if (hasLostBytes(text)) {
            throw new Failure(what + " is not valid UTF-8 or holds U+FFFD. Pass such data in a file or on stdin.");
        }
        return text;
    }

    /** Joins items for a message, leaving out any beyond the first {@code most}. */
    public static String some(List<String> items, int most) {
        return String.join(", ", items.subList(0, Math.min(most, items.size())))
                + (items.size() > most ? " and more" : "");
    }

    /** Shortens text for a message by leaving out its middle, if it is longer than {@code most}. */
    public static String abridged(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most / 2)) + "[...]"
                        + text.substring(text.offsetByCodePoints(text.length(), -(most / 2)));
    }

    /** Quotes a word for a POSIX shell, where it needs that. */
    public static String shellWord(String word) {
        return word.matches("[\\w./=:@,+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** Formats a length of time roughly, as in "45s", "12m" and "3h05m". */
    public static String duration(Duration time) {
        if (time.toMinutes() < 1) {
            return Math.max(0, time.toSeconds()) + "s";
        }
        return time.toHours() < 1 ? time.toMinutes() + "m" : "%dh%02dm".formatted(time.toHours(), time.toMinutesPart());
    }

    /** Formats a count, as in "1 file" and "2 files". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
