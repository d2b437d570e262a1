package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.config.ApiKey;
import sandvault.config.GitHubSettings;
import sandvault.config.Subscription;
import sandvault.network.StoredApiKeys;
import sandvault.network.SubscriptionInput;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.vault.Vault;

record KeyCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> words = invocation.line().operands();
        var stored = new StoredApiKeys(
                invocation.context().host(), invocation.context().vault());
        if (words.isEmpty() || words.equals(List.of("list"))) {
            list(stored);
            return 0;
        }
        if (words.size() != 2 || !Set.of("set", "remove").contains(words.getFirst())) {
            throw new Failure("use `sv key set NAME`, `sv key list` or `sv key remove NAME`.");
        }
        String name = words.getLast();
        if (!ApiKey.isName(name)) {
            // Not shown: it may be the key itself.
            throw new Failure("a key's name has " + ApiKey.NAMES + ". The key itself goes on stdin.");
        }
        if (words.getFirst().equals("set")) {
            set(stored, name);
        } else if (stored.remove(name)) {
            invocation.console().notice("removed the key " + name + ". Running sessions keep it until they end.");
        } else {
            throw new Failure("no API key " + name + " is stored. `"
                    + invocation.context().vault().command("key list") + "` shows those that are.");
        }
        return 0;
    }

    private void set(StoredApiKeys stored, String name) throws IOException {
        Vault vault = invocation.context().vault();
        // The vault's name may be a typo, or come from a forgotten variable.
        String where = vault.implied()
                ? ""
                : " for the vault " + vault.name() + (Files.exists(vault.record()) ? "" : ", which is not built yet");
        boolean isUsersOwn = invocation.context().settings().keys().stream()
                .anyMatch(one -> one.name().equals(name) && one.subscription().isEmpty());
        Optional<Subscription> subscription = Subscription.named(name);
        if (subscription.isPresent() && !isUsersOwn) {
            new SetSubscription(invocation, subscription.get()).run(stored, where);
            return;
        }
        if (name.equals(GitHubSettings.KEY_NAME) && !isUsersOwn) {
            setGitHubToken(stored, where);
            return;
        }
        stored.set(name, invocation.console().secretInput("The API key for " + name + ": "));
        if (name.equals("anthropic") && SubscriptionInput.isStoredAs(name, Subscription.CLAUDE, stored)) {
            invocation
                    .console()
                    .notice("warning: this is no API key but a subscription's token, which belongs in `"
                            + vault.command("key set claude") + "`.");
        }
        Optional<ApiKey> key = Invocation.SETTINGS.load(invocation.context()).settings().keys().stream()
                .filter(one -> one.name().equals(name))
                .findFirst();
        invocation
                .console()
                .notice("stored the API key " + name + where + ". "
                        + key.map(one -> one.from() instanceof ApiKey.From.Stored
                                        ? "Sessions get a placeholder in " + one.keyVariable() + "."
                                        : "It is not used, as " + one.origin() + " names another source.")
                                .orElse("It is used once [keys." + name + "] in the settings names its service."));
    }

    private void setGitHubToken(StoredApiKeys stored, String where) throws IOException {
        Console console = invocation.console();
        if (console.readsTerminal()) {
            console.notice(
                    "Create a fine-grained token at https://github.com/settings/personal-access-tokens/new, for only the repositories that "
                            + "agents work on. Let it write Contents, Pull requests and Issues, and read Actions and Commit statuses.");
        }
        stored.set(GitHubSettings.KEY_NAME, console.secretInput("The GitHub token: "));
        GitHubSettings github = Invocation.SETTINGS
                .load(invocation.context())
                .settings()
                .github()
                .orElseThrow();
        console.notice("stored the GitHub token" + where + ". " + use(github));
    }

    private static String use(GitHubSettings github) {
        if (!github.isEnabled() || !(github.from() instanceof ApiKey.From.Stored)) {
            return "It is not used, as " + github.origin()
                    + (github.isEnabled() ? " names another source." : " turns the gateway off.");
        }
        return "Sessions can now read their project's origin on " + github.url().getHost()
                + (github.push().isEmpty()
                        ? "."
                        : ", push to " + String.join(", ", github.push()) + " and open pull requests there.");
    }

    /** Takes the name of a stored secret off the list of the unused. */
    private static String source(ApiKey.From from, String name, List<String> unused) {
        return switch (from) {
            case ApiKey.From.Variable(String variable) -> "$" + variable;
            case ApiKey.From.Command(List<String> words) -> "the command " + words.getFirst();
            case ApiKey.From.Stored() -> unused.remove(name) ? "stored" : "not stored yet";
        };
    }

    private void list(StoredApiKeys stored) throws IOException {
        var table = new Table("KEY", "FROM", "UPSTREAM", "INSIDE");
        var objects = new ArrayList<Object>();
        var unused = new ArrayList<>(stored.names());
        for (ApiKey key : invocation.context().settings().keys()) {
            String from = source(key.from(), key.name(), unused);
            table.add(
                    key.name(),
                    from + (key.subscription().isPresent() ? ", a subscription" : ""),
                    key.upstream(),
                    key.keyVariable() + " " + key.urlVariable());
            objects.add(Json.object(
                    "name",
                    key.name(),
                    "from",
                    from,
                    "used",
                    true,
                    "upstream",
                    key.upstream().toString(),
                    "key_variable",
                    key.keyVariable(),
                    "url_variable",
                    key.urlVariable(),
                    "subscription",
                    key.subscription().isPresent()));
        }
        Optional<GitHubSettings> github =
                invocation.context().settings().github().filter(GitHubSettings::isEnabled);
        if (github.isPresent()) {
            String from = source(github.get().from(), GitHubSettings.KEY_NAME, unused);
            table.add(GitHubSettings.KEY_NAME, from, github.get().url(), "git and gh");
            objects.add(Json.object(
                    "name",
                    GitHubSettings.KEY_NAME,
                    "from",
                    from,
                    "used",
                    true,
                    "upstream",
                    github.get().url().toString()));
        }
        for (String name : unused) {
            table.add(name, "stored, and not used", "", "");
            objects.add(Json.object("name", name, "from", "stored", "used", false));
        }
        invocation.report(
                () -> objects.isEmpty()
                        ? "No key is set up. Try `"
                                + invocation.context().vault().command("key set anthropic") + "`.\n"
                        : table.toString(),
                () -> objects);
    }
}
