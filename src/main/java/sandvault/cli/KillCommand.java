package sandvault.cli;

import java.io.IOException;
import sandvault.history.History;
import sandvault.history.SessionKiller;
import sandvault.session.SessionRecord;

record KillCommand(Invocation invocation) {
    int run() throws IOException {
        History history = invocation.history();
        SessionRecord record =
                history.named(invocation.line().onlyWord("`sv kill` needs a session. `sv ps` lists them."));
        new SessionKiller(invocation.context(), history, invocation.console()).end(record);
        invocation.console().notice("ended session " + record.shortId());
        return 0;
    }
}
