package sandvault.github;

import java.util.Optional;
import sandvault.os.Text;

/**
 * A push to one ref, an upload or a write through the API, as a session's record lists it. The session has chosen most of the text.
 *
 * @param time in milliseconds since 1970
 * @param repository is empty where the request was refused before that was known
 * @param refusal the reason, or empty for a write that was passed on to the server
 */
public record Write(long time, String repository, String action, String refusal) {
    private static final int MAX_SHOWN = 240;

    public Write {
        repository = shown(repository);
        action = shown(action);
        refusal = shown(refusal);
    }

    public static Write allowed(String repository, String action) {
        return refused(repository, action, "");
    }

    public static Write refused(String repository, String action, String reason) {
        return new Write(System.currentTimeMillis(), repository, action, reason);
    }

    public static Optional<Write> parse(String text) {
        String[] fields = text.split("\t", -1);
        return fields.length == 4 && fields[0].matches("\\d{1,18}")
                ? Optional.of(new Write(Long.parseLong(fields[0]), fields[1], fields[2], fields[3]))
                : Optional.empty();
    }

    public boolean isAllowed() {
        return refusal.isEmpty();
    }

    public String text() {
        return time + "\t" + repository + "\t" + action + "\t" + refusal;
    }

    private static String shown(String text) {
        return Text.abridged(text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"), MAX_SHOWN);
    }
}
