package sandvault.session;

import java.util.List;

public record SudoTransport(VaultContext context) implements Transport {
    @Override
    public List<String> command(String planId) {
        return context.platform().entryCommand(context.vault(), context.copy(), planId);
    }

    @Override
    public String advice(String planId) {
        return "sudo did not start the session as " + context.vault().account() + ". Run `"
                + context.vault().command("build --rebuild") + "`.";
    }
}
