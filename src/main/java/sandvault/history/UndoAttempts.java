package sandvault.history;

import java.io.IOException;
import java.util.List;
import sandvault.os.Programs;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/** The undos on record that did not reach their goal, as they were interrupted or had to leave something. */
public record UndoAttempts(History history) {
    /** The status on record of one that left something. */
    public static final int INCOMPLETE = 1;

    public boolean wasInterrupted(SessionRecord record) {
        return isUnfinished(record) && history.state(record) == History.State.CRASHED;
    }

    public boolean isUnfinished(SessionRecord record) {
        return record.isUndo()
                && history.undoable().contains(record.id())
                && (history.state(record) == History.State.CRASHED
                        || record.number(Field.STATUS).orElse(0L) == INCOMPLETE);
    }

    /** For a session's id and then paths, as {@link Field#UNDOES} has them. The latest first. */
    public List<SessionRecord> at(List<String> undoes) {
        return history.records().stream()
                .filter(record ->
                        isUnfinished(record) && record.all(Field.UNDOES).equals(undoes))
                .toList();
    }

    /** The first attempt ends last, so that the next undo goes back to before all of them. */
    public void finish(List<String> undoes, Journal journal) throws IOException {
        for (SessionRecord attempt : at(undoes)) {
            Programs.pause(2);
            journal.write(attempt.ended(0));
        }
    }
}
