package sandvault.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.agent.ActivityReport;
import sandvault.session.SessionRecord;

class ActivityTest {
    /** Each report comes at the time of its place in the list, from 1 on. */
    @ParameterizedTest
    @CsvSource({
        "READY, waiting, 1, false",
        "READY WORKING WORKING, working, 2, false",
        "WORKING WAITING WAITING BELL READY, waiting, 2, true",
        "WAITING ANSWERED, waiting, 1, true",
        "READY BELL, waiting, 1, false",
        "BELL, waiting, 1, true",
        "BELL ANSWERED, working, 2, false"
    })
    void theStateCountsFromItsFirstReportAndEnterEndsOnlyTheWaitOfABell(
            String reports, String shown, long since, boolean needsUser) {
        Activity activity = Activity.UNKNOWN;
        long time = 1;
        for (String report : reports.split(" ", -1)) {
            activity = activity.after(ActivityReport.valueOf(report), time++);
        }

        SessionRecord record = activity.addTo(SessionRecord.starting("id"));
        assertThat(record.text(SessionRecord.Field.ACTIVITY)).contains(shown);
        assertThat(record.number(SessionRecord.Field.ACTIVITY_SINCE)).contains(since);
        assertThat(activity.needsUser()).isEqualTo(needsUser);
    }
}
