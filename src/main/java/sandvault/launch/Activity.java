package sandvault.launch;

import sandvault.agent.ActivityReport;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/**
 * What a session's program is doing, as far as it has reported.
 *
 * @param since in milliseconds since 1970
 */
record Activity(State state, long since) {
    static final Activity UNKNOWN = new Activity(State.UNKNOWN, 0);

    enum State {
        UNKNOWN,
        WORKING,
        /** It waits for its first prompt, which is no news to the user who has just started it. */
        READY,
        WAITING,
        /** Only the bell says that it waits, so only the user's Enter can say that this is over. */
        RANG
    }

    Activity after(ActivityReport report, long now) {
        State next = switch (report) {
            case WORKING -> State.WORKING;
            case WAITING -> State.WAITING;
            case READY -> isWaiting() ? state : State.READY;
            case BELL -> isWaiting() ? state : State.RANG;
            case ANSWERED -> state == State.RANG ? State.WORKING : state;
        };
        return next == state ? this : new Activity(next, now);
    }

    boolean needsUser() {
        return state == State.WAITING || state == State.RANG;
    }

    SessionRecord addTo(SessionRecord record) {
        return state == State.UNKNOWN
                ? record
                : record.with(Field.ACTIVITY, isWaiting() ? "waiting" : "working")
                        .with(Field.ACTIVITY_SINCE, since);
    }

    private boolean isWaiting() {
        return needsUser() || state == State.READY;
    }
}
