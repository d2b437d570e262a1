package sandvault.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

public final class Spelling {
    private static final int MAX_COMPARED = 64;

    private Spelling() {}

    public static String nearest(String typed, List<String> known) {
        String start =
                typed.substring(0, Math.min(typed.length(), MAX_COMPARED)).toLowerCase(Locale.ROOT);
        return Collections.min(known, Comparator.comparingInt(word -> distance(start, word)));
    }

    /** The nearest word, unless it has too little in common with what was typed to be what the user meant. */
    public static Optional<String> near(String typed, List<String> known) {
        String start =
                typed.substring(0, Math.min(typed.length(), MAX_COMPARED)).toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(word -> 4 * distance(start, word) <= start.length() + word.length()
                        || (start.length() > 2 && word.startsWith(start))
                        || isSwapOf(start, word))
                .min(Comparator.comparingInt(word -> distance(start, word)));
    }

    /** Whether two neighbouring letters have changed places, which in a short word is a large distance. */
    private static boolean isSwapOf(String typed, String word) {
        for (int i = 0; i + 1 < typed.length(); i++) {
            if (word.equals(typed.substring(0, i) + typed.charAt(i + 1) + typed.charAt(i) + typed.substring(i + 2))) {
                return true;
            }
        }
        return false;
    }

    /** Counts only insertions and deletions, so that a shared stem counts for more than an equal length. */
    private static int distance(String a, String b) {
        int[][] common = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            for (int j = 0; j < b.length(); j++) {
                common[i + 1][j + 1] =
                        a.charAt(i) == b.charAt(j) ? common[i][j] + 1 : Math.max(common[i][j + 1], common[i + 1][j]);
            }
        }
        return a.length() + b.length() - 2 * common[a.length()][b.length()];
    }
}
