package sandvault.config;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version, ordered by its leading numbers. */
public record Version(String text) {
    private static final String NUMBERS = "\\d{1,9}(\\.\\d{1,9}){0,5}";
    private static final String EXACT = "\\d{1,9}(\\.\\d{1,9}){2,5}([-+][\\w.+-]{0,60}\\w)?";

    /** Whether the text names one release, and not a range. */
    public static boolean isExact(String text) {
        return text.matches(EXACT);
    }

    static boolean isNumbers(String text) {
        return text.matches(NUMBERS);
    }

    /** Finds the first version in a program's output. */
    public static Optional<Version> in(String output) {
        Matcher matcher = Pattern.compile(EXACT).matcher(output);
        return matcher.find() ? Optional.of(new Version(matcher.group())) : Optional.empty();
    }

    public boolean isBefore(Version other) {
        return Arrays.compare(numbers(), other.numbers()) < 0;
    }

    @Override
    public String toString() {
        return text;
    }

    private int[] numbers() {
        return Arrays.stream(text.split("[-+]", -1)[0].split("\\.", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
    }
}
