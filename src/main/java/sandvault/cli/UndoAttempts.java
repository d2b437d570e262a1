package sandvault.cli;

import java.io.IOException;
import java.util.List;
import sandvault.os.Programs;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/** The undos on record that did not reach their goal, as they were interrupted or had to leave something. */
record UndoAttempts(History history) {
    /** The status on record of one that left something. */
    static final int INCOMPLETE = 1;

    boolean wasInterrupted(SessionRecord record) {
        return isUnfinished(record) && history.state(record) == History.State.CRASHED;
    }

    boolean isUnfinished(SessionRecord record) {
        return record.isUndo()
                && history.undoable.contains(record.id())
                && (history.state(record) == History.State.CRASHED
                        || record.number(Field.STATUS).orElse(0L) == INCOMPLETE);
    }

    /** For a session's id and then paths, as {@link Field#UNDOES} has them. The latest first. */
    List<SessionRecord> at(List<String> undoes) {
        return history.records.stream()
                .filter(record ->
                        isUnfinished(record) && record.all(Field.UNDOES).equals(undoes))
                .toList();
    }

    /** The first attempt ends last, so that the next undo goes back to before all of them. */
    void finish(List<String> undoes, Journal journal) throws IOException {
        for (SessionRecord attempt : at(undoes)) {
            Programs.pause(2);
            journal.write(attempt.ended(0));
        }
    }
}
