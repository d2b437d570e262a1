package sandvault.session;

import java.util.List;

public record SudoTransport(Sandbox sandbox) implements Transport {
    @Override
    public List<String> command(String planId) {
        return sandbox.platform().entryCommand(sandbox.vault(), sandbox.copy(), planId);
    }

    @Override
    public String advice(String planId) {
        return "sudo did not start the session as " + sandbox.vault().account() + ". Run `"
                + sandbox.vault().command("build --rebuild") + "`.";
    }
}
