package sandvault.github;

/**
 * Replaces the value of temp_clone_token in one reply with asterisks. GitHub's description of a private repository, which is part of many
 * replies, may hold that token, and anyone can clone with it.
 */
public final class CloneTokenMask {
    private static final String NAME = "\"temp_clone_token\"";

    /** How much of the name has been seen. */
    private int matched;

    private boolean isInValue;

    /** Takes the reply piece by piece, and keeps each piece's length. */
    public String next(String piece) {
        char[] text = piece.toCharArray();
        for (int i = 0; i < text.length; i++) {
            char c = text[i];
            if (isInValue) {
                isInValue = c != '"';
                text[i] = isInValue ? '*' : c;
            } else if (matched < NAME.length()) {
                matched = c == NAME.charAt(matched) ? matched + 1 : c == '"' ? 1 : 0;
            } else if (c != ':' && !Character.isWhitespace(c)) {
                isInValue = c == '"';
                matched = 0;
            }
        }
        return new String(text);
    }
}
