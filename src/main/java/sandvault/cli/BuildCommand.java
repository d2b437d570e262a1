package sandvault.cli;

import java.io.IOException;
import sandvault.config.Agent;
import sandvault.container.Ownership;

record BuildCommand(Invocation invocation) {
    static final String READY = "the sandbox is ready";

    int run() throws IOException {
        invocation.setup().ensure();
        new Ownership(invocation.context(), invocation.console()).restore();
        if (invocation.line().has(Option.FIX_PERMISSIONS)) {
            invocation
                    .context()
                    .platform()
                    .health()
                    .fixPermissions(
                            invocation.context().agents().all().stream()
                                    .filter(Agent::isStock)
                                    .map(Agent::command)
                                    .toList(),
                            invocation.console());
        }
        invocation.console().step(READY);
        return 0;
    }
}
