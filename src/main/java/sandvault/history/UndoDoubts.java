package sandvault.history;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.snapshot.UndoPlan;

/** The signs that an undo with no id has chosen another session than the user means. */
public record UndoDoubts(SessionChoice choice, SessionRecord session, UndoPlan plan) {
    /** For the plan that the user reads. */
    public List<String> sentences() {
        var sentences = new ArrayList<String>();
        choice.repositoryWithin(session)
                .filter(_ -> !choice.isNamed())
                .ifPresent(repository -> sentences.add("This snapshot is of all of " + project()
                        + (cameLater(repository)
                                ? ", and is older than the repository "
                                : ", not only of the repository ")
                        + repository + "."));
        choice.passedOver(session).forEach(later -> sentences.add(choice.describe(later)));
        return sentences;
    }

    /** Fails where a wrong choice would take away work that was done after the session. It is given the named paths. */
    public void requireId(List<String> paths) {
        Optional<String> doubt = choice.isNamed() ? Optional.empty() : doubt(!paths.isEmpty());
        if (doubt.isPresent()) {
            String words =
                    paths.stream().map(path -> " " + Text.shellWord(path)).collect(Collectors.joining());
            throw new Failure("nothing was changed, as " + doubt.get() + ". If you mean to undo session "
                    + session.shortId() + " here, run `sv undo " + session.shortId()
                    + (paths.isEmpty() ? "" : " --" + words) + "`.");
        }
    }

    private Optional<String> doubt(boolean hasPaths) {
        boolean undoesLaterWork = plan.endIsUnknown() || !plan.later().lines().isEmpty();
        Optional<Path> repository = choice.repositoryWithin(session);
        if (undoesLaterWork && repository.filter(this::cameLater).isPresent()) {
            return Optional.of("the repository " + repository.orElseThrow() + " is newer than the snapshot");
        }
        // Named paths go back whoever changed them, but only from a snapshot of their own project.
        boolean laterSessionMatters = hasPaths
                ? undoesLaterWork && repository.isPresent()
                : undoesLaterWork || !plan.stay().lines().isEmpty();
        List<SessionRecord> passedOver = choice.passedOver(session);
        if (laterSessionMatters && !passedOver.isEmpty()) {
            return Optional.of("session " + passedOver.getFirst().shortId() + " ran here later");
        }
        return SessionChoice.hasOtherFolder(session)
                ? Optional.of("this is another folder than the one that the session worked in")
                : Optional.empty();
    }

    private boolean cameLater(Path repository) {
        return plan.wasAddedSince(
                project().relativize(repository).resolve(".git").toString());
    }

    private Path project() {
        return SessionChoice.project(session);
    }
}
