package sandvault.session;

import java.util.List;

public record SudoTransport(VaultContext context) implements Transport {
    @Override
    public List<String> command(SupervisedDirectory directory) {
        return context.platform().entry().command(context.vault(), context.copy(), directory.id());
    }

    @Override
    public String advice(SupervisedDirectory directory) {
        return "sudo did not start the session as " + context.vault().account() + ". Run `"
                + context.vault().command("build --rebuild") + "`.";
    }
}
