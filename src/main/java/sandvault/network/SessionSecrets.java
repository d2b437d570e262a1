package sandvault.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.Environment;
import sandvault.plan.Launch;
import sandvault.plan.SessionVariables;
import sandvault.session.VaultContext;

/** Fetches a session's secrets as it starts, keeps them out of its environment, and gives it placeholders instead. */
final class SessionSecrets {
    private final VaultContext context;
    private final Credentials credentials;
    private final Reporter reporter;
    private final List<Gateway.Service> services = new ArrayList<>();
    private Optional<Credential> gitHubToken = Optional.empty();

    SessionSecrets(VaultContext context, Credentials credentials, Reporter reporter) {
        this.context = context;
        this.credentials = credentials;
        this.reporter = reporter;
    }

    /** Returns the launch without the environment variables that hold any of them. */
    Launch fetchFor(Launch base) throws IOException {
        Launch launch = base;
        for (ApiKey key : credentials.keys()) {
            var credential = new Credential(
                    key.subscription().map(Subscription::placeholderPrefix).orElse(""),
                    Secret.source(key, context),
                    System::nanoTime);
            launch = withholding(launch, Secret.title(key), fetch(credential, credentials.needs(key)));
            services.add(new Gateway.Service(key, credential));
        }
        if (launch.policy().gitHub().isEmpty()) {
            return launch;
        }
        var token = new Credential(Secret.source(context.settings().github().orElseThrow(), context));
        gitHubToken = Optional.of(token);
        return credentials.fetchesAtStart()
                ? withholding(launch, Secret.GITHUB_TOKEN, Secret.withoutName(fetch(token, false)))
                : launch;
    }

    void close() {
        for (Gateway.Service service : services) {
            service.credential().close();
        }
        if (gitHubToken.isPresent()) {
            gitHubToken.get().close();
        }
    }

    List<Gateway.Service> services() {
        return List.copyOf(services);
    }

    Optional<Credential> gitHubToken() {
        return gitHubToken;
    }

    Launch withPlaceholders(Launch base, int port) {
        Launch launch = base;
        var names = new ArrayList<String>();
        for (Gateway.Service service : services) {
            launch = launch.withKeptVariable(service.key().keyVariable(), service.credential().placeholder)
                    .withKeptVariable(
                            service.key().urlVariable(),
                            "http://127.0.0.1:" + port + "/" + service.key().name());
            names.add(service.key().label());
        }
        for (ApiKey key : credentials.keys()) {
            if (key.subscription().equals(Optional.of(Subscription.CLAUDE)) && credentials.mayBeUsed(key)) {
                launch = withBaseUrlOfClaude(launch, key);
            }
        }
        return names.isEmpty() ? launch : launch.withKeptVariable(SessionVariables.API_KEYS, String.join(" ", names));
    }

    /** Returns an empty string for a missing secret that the session can start without. */
    private String fetch(Credential credential, boolean isNeeded) throws IOException {
        try {
            return credential.fetchAtStart();
        } catch (Failure missing) {
            if (isNeeded) {
                throw new Failure(missing.text() + " The agent needs it, so nothing ran.");
            }
            reporter.notice(missing.text() + " The session starts, and requests that need it fail.");
            return "";
        }
    }

    private Launch withholding(Launch launch, String title, String secret) {
        if (!Secret.isWorthHiding(secret)) {
            return launch;
        }
        Secret.refuseInSettings(title, secret, context.settings());
        List<String> names = launch.environment().namesHolding(secret);
        names.forEach(name -> reporter.notice(name + " holds " + title + ", so it stays outside the sandbox"));
        return launch.with(launch.environment().without(names));
    }

    /** For a Claude Code that starts past its launcher, as the Agent SDK's does. An API key for other programs keeps its own base URL. */
    private static Launch withBaseUrlOfClaude(Launch launch, ApiKey key) {
        Environment environment = launch.environment();
        return Collections.disjoint(
                        environment.variables().keySet(),
                        List.of("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
                ? launch.withKeptVariable("ANTHROPIC_BASE_URL", environment.get(key.urlVariable()))
                : launch;
    }
}
