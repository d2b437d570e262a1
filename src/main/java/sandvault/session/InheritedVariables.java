package sandvault.session;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.config.Settings;
import sandvault.os.Text;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.policy.Inherited;
import sandvault.vault.Host;

/**
 * Lets in those of the caller's environment variables that the policy and the settings list.
 *
 * @param passesProxyLogins whether a proxy's address may hold a user name or password
 */
record InheritedVariables(Host host, Settings settings, CallerEnvironment caller, boolean passesProxyLogins)
        implements Feature {
    @Override
    public Launch addTo(Launch base) {
        var names = new ArrayList<>(settings.pass());
        names.retainAll(host.variables().keySet());
        names.addAll(Inherited.ALWAYS);
        names.addAll(set(Inherited.WHEN_SET));
        names.addAll(set(Inherited.PREFERENCES));
        Launch launch = base.with(base.environment().with(caller.toolFolders()));
        for (String name : names) {
            launch = passing(launch, name);
            // A nested session's copy of the settings does not list it.
            if (settings.origin("pass." + name).startsWith("--")) {
                launch = launch.withKeptVariable(name, host.variable(name));
            }
        }
        for (String name : base.policy().network().isRestricted() ? List.<String>of() : set(Inherited.PROXIES)) {
            launch = withProxy(launch, name);
        }
        for (String name : set(Inherited.FOLDERS)) {
            launch = withFolders(launch, name);
        }
        for (String name : set(Inherited.CERTIFICATE_FILES)) {
            launch = withCertificateFile(launch, name);
        }
        return launch.with(launch.environment().with(settings.set()));
    }

    private Launch withProxy(Launch launch, String name) {
        boolean inSettings = settings.pass().contains(name) || settings.set().containsKey(name);
        return host.variable(name).contains("@") && !passesProxyLogins && !inSettings
                ? launch.withNotice(name + " holds a user name or password, so it stays outside the sandbox. "
                        + "To let it in, list it in `pass` under [env] in the settings.")
                : passing(launch, name);
    }

    private Launch withFolders(Launch base, String name) {
        if (caller.visible().contains(name)) {
            return passing(base, name);
        }
        if (!name.equals(CallerEnvironment.CERTIFICATE_FOLDERS)) {
            return base;
        }
        Path copy = base.places().temporaryFolder().resolve(".sv-certificates");
        Launch launch = base.with(new SessionStep.MakeFolder(copy)).withVariable(name, copy);
        for (var file : caller.certificateFolder().entrySet()) {
            launch = launch.with(new SessionStep.WriteFile(copy.resolve(file.getKey()), file.getValue()));
        }
        return launch;
    }

    private Launch withCertificateFile(Launch launch, String name) {
        if (caller.visible().contains(name)) {
            return passing(launch, name);
        }
        String certificates = caller.certificateFiles().get(name);
        return certificates == null
                ? launch.withNotice(
                        name + " names no file of PEM certificates under 1 MiB, so it stays outside the sandbox.")
                : launch.withFile(
                        name, launch.places().temporaryFolder().resolve(".sv-" + name + ".pem"), certificates);
    }

    /** Those that are set and not empty. */
    private List<String> set(List<String> names) {
        return names.stream().filter(name -> !host.variable(name).isEmpty()).toList();
    }

    private Launch passing(Launch launch, String name) {
        return launch.withVariable(name, Text.requireUtf8(host.variable(name), "the variable " + name));
    }
}
