package sandvault.cli;

import java.io.IOException;
import sandvault.config.Agent;

record BuildCommand(Invocation invocation) {
    int run() throws IOException {
        new Setup(invocation).ensure();
        if (invocation.line().has(Option.FIX_PERMISSIONS) && !invocation.isInsideSession()) {
            invocation
                    .context()
                    .platform()
                    .fixPermissions(
                            invocation.context().agents().all().stream()
                                    .filter(Agent::isStock)
                                    .map(Agent::command)
                                    .toList(),
                            invocation.console());
        }
        invocation.console().step("the sandbox is ready");
        return 0;
    }
}
