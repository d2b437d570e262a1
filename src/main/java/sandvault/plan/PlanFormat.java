package sandvault.plan;

import java.util.ArrayList;
import java.util.List;
import sandvault.os.Failure;

/**
 * Writes steps for {@code guest/read-step.sh}. A step is its name, the number of its fields, and those fields. Each ends
 * in a NUL, which no argument, environment variable or path can hold. A plan is data and is never run. Its last step is
 * {@code end}, and a script refuses a plan that lacks it or has a step that the script does not know.
 */
public final class PlanFormat {
    private static final int VERSION = 3;

    private PlanFormat() {}

    /** For a session. The entry script reads up to the step {@code inside}, and {@code guest/session.sh} the rest. */
    public static String text(List<EntryStep> entry, List<SessionStep> session) {
        return step(List.of("format", VERSION))
                + steps(entry)
                + step(List.of("inside"))
                + steps(session)
                + step(List.of("end"));
    }

    /** For a script that reads the whole plan by itself. */
    public static String text(List<? extends Step> steps) {
        return step(List.of("format", VERSION)) + steps(steps) + step(List.of("end"));
    }

    private static String steps(List<? extends Step> steps) {
        var text = new StringBuilder();
        for (Step step : steps) {
            text.append(step(step.words()));
        }
        return text.toString();
    }

    private static String step(List<?> words) {
        var fields = new ArrayList<Object>();
        for (Object word : words.subList(1, words.size())) {
            fields.addAll(word instanceof List<?> items ? items : List.of(word));
        }
        var text = new StringBuilder(words.getFirst() + "\0" + fields.size() + "\0");
        for (Object field : fields) {
            if (field.toString().indexOf('\0') >= 0) {
                throw new Failure("a NUL character cannot be part of an argument, a variable or a path");
            }
            text.append(field).append('\0');
        }
        return text.toString();
    }
}
