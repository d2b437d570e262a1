package sandvault.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sandvault.config.Agents;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

record VaultsCommand(Invocation invocation) {
    /** The original's word for vaults. It is no {@link Command}, since a user's agent may have that name. */
    static final String PROFILES = "profiles";

    /** Whether the line is {@code sv profiles [list]}. Refuses any other word after {@code profiles}. */
    static boolean isCalledAsProfiles(CommandLine line, Agents agents) throws IOException {
        if (line.words().indexOf(PROFILES) != 0 || agents.find(PROFILES).isPresent()) {
            return false;
        }
        if (!line.allWords().isEmpty()
                && !(line.arguments().isEmpty() && line.operands().equals(List.of("list")))) {
            throw new Failure("use `sv profiles list`. `sv --profile NAME build` makes a profile, and "
                    + "`sv --profile NAME uninstall` removes one.");
        }
        return true;
    }

    int run() throws IOException {
        var table = new Table("VAULT", "ACCOUNT", "FOLDER", "SHARED AS");
        var objects = new ArrayList<Object>();
        for (Vault vault : invocation.context().vaults().all()) {
            boolean ready = Installation.read(vault).isPresent();
            table.add(
                    vault.name() + (ready ? "" : " (unfinished)"), vault.account(), vault.workspace(), "the workspace");
            var shares = new ArrayList<Object>();
            List<Share> recorded = new Shares(vault)
                    .read().stream().filter(share -> share.owner().isEmpty()).toList();
            List<Share> usable = new Shares(vault).usable(recorded, (_, _) -> {});
            for (Share share : recorded) {
                String mode = usable.stream()
                        .filter(now -> now.path().equals(share.path()))
                        .findFirst()
                        .map(now -> now.mode().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                        .orElse("skipped");
                table.add(
                        "",
                        "",
                        share.path(),
                        share.kind() instanceof ShareKind.Plain
                                ? mode
                                : "a " + share.noun() + ", " + mode + share.limitation());
                shares.add(Json.object("path", share.path().toString(), "mode", mode, "kind", share.noun()));
            }
            objects.add(Json.object(
                    "name",
                    vault.name().text(),
                    "account",
                    vault.account().text(),
                    "home",
                    vault.home().toString(),
                    "workspace",
                    vault.workspace().toString(),
                    "ready",
                    ready,
                    "shares",
                    shares));
        }
        invocation.report(table::toString, () -> objects);
        return 0;
    }
}
