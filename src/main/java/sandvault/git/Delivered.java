package sandvault.git;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Text;

/**
 * What became of the sessions' commits in one repository. Its names come from the sandbox.
 *
 * @param head where the user's HEAD now points, if it was moved to another branch or commit
 */
public record Delivered(
        Path repository, List<Moved> moved, Optional<String> head, List<Waiting> waiting, List<String> notices) {
    /** A branch that has moved forward. It comes from no commit if it is new. */
    public record Moved(String branch, String from, String to, int count) {}

    /**
     * Work on a branch under sandvault/.
     *
     * @param reason the end of a sentence
     * @param take the command that takes it
     */
    public record Waiting(String branch, String commit, String reason, String take) {}

    static Delivered noting(Path repository, String notice) {
        return new Delivered(repository, List.of(), Optional.empty(), List.of(), List.of(notice));
    }

    /** One line for each branch. They name the repository unless it is the one at or around the project's top. */
    public List<String> lines(Path project) {
        var lines = new ArrayList<String>();
        for (Moved one : moved) {
            lines.add((one.from().isEmpty()
                            ? "the new branch " + one.branch() + " has "
                                    + (one.count() == 0 ? "no commit of its own" : Text.count(one.count(), "commit"))
                            : one.branch() + " has " + Text.count(one.count(), "new commit"))
                    + (head.equals(Optional.of(one.branch())) ? ", and you are on it now" : ""));
        }
        head.filter(name -> moved.stream().noneMatch(one -> one.branch().equals(name)))
                .ifPresent(name -> lines.add("you are on " + name + " now, as the session was"));
        waiting.forEach(one ->
                lines.add("work waits on " + one.branch() + ", as " + one.reason() + ". To take it: " + one.take()));
        lines.addAll(notices);
        String place = project.startsWith(repository) ? "" : "in " + repository + ", ";
        return lines.stream().map(line -> Text.oneLine(place + line)).toList();
    }
}
