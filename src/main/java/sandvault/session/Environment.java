package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import sandvault.config.Settings;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Inherited;
import sandvault.policy.PolicyText;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/** Fills a session's environment, which starts empty. */
final class Environment {
    /** Tells an {@code sv} inside whose vault this is. */
    static final String OWNER = "SV_OWNER";

    static final String VAULT = "SV_VAULT";
    /** Names the session's copy of its policy. */
    static final String POLICY = "SV_POLICY";

    private static final List<String> OF_THE_OUTER_SESSION =
            List.of("SV_BROWSER_ENDPOINT", "SV_IOS_SIMULATOR_ENDPOINT", "TMUX_TMPDIR", "SCREENDIR");
    private static final int MAX_CERTIFICATE_FILES = 1000;

    private final Draft draft;
    private final Host host;
    private final Vault vault;
    private final Settings settings;
    private final Reporter reporter;

    Environment(Draft draft, Reporter reporter) {
        this.draft = draft;
        this.host = draft.context().host();
        this.vault = draft.context().vault();
        this.settings = draft.context().settings();
        this.reporter = reporter;
    }

    void fill(String sessionId, int verbosity, Path start) throws IOException {
        draft.variable("HOME", vault.home());
        draft.variable("USER", vault.account());
        draft.variable("LOGNAME", vault.account());
        draft.variable("SHELL", shell());
        draft.variable("PATH", path());
        draft.variable("TMPDIR", draft.temporaryFolder());
        draft.variable("SHARED_WORKSPACE", vault.workspace());
        draft.variable("SV_SESSION_ID", sessionId);
        draft.variable("SV_VERBOSE", verbosity);
        draft.variable(OWNER, vault.user());
        draft.variable(VAULT, vault.name());
        if (!vault.implied()) {
            // So that the commands which an sv inside suggests for the host name the vault too.
            draft.variable(Host.PROFILE, vault.name());
        }
        trustRepositories(start);
        draft.step("umask", Integer.toOctalString(host.umask()));
        for (String name : settings.pass()) {
            if (host.variables().containsKey(name)) {
                pass(name);
            }
        }
        for (String name : host.isInsideSession() ? OF_THE_OUTER_SESSION : List.<String>of()) {
            if (isSet(name)) {
                pass(name);
            }
        }
        inherit();
        settings.set().forEach(draft::variable);
        for (String name : host.isInsideSession() ? host.variable(Draft.KEPT).split(" ", -1) : new String[0]) {
            if (isSet(name)) {
                draft.keptVariable(name, host.variable(name));
            }
        }
        if (!settings.forSession().isBlank()) {
            draft.variable(Draft.SETTINGS, draft.settingsFile());
            if (!host.isInsideSession()) {
                draft.step("file", draft.settingsFile());
                draft.step("content", settings.forSession());
            }
        }
    }

    /** On a Mac the user's repositories are not the account's. Apple's git may be too old to know the star. */
    private void trustRepositories(Path start) {
        var folders = new ArrayList<>(List.of(vault.workspace() + "/*"));
        if (!draft.context().platform().confinesByMounts()) {
            for (Share share : vault.shares()) {
                folders.addAll(List.of(share.path().toString(), share.path() + "/*"));
            }
            for (Path above = start;
                    vault.holds(above) && !above.equals(vault.workspace());
                    above = Disk.parent(above)) {
                folders.add(above.toString());
            }
        }
        draft.variable("GIT_CONFIG_COUNT", folders.size());
        for (int i = 0; i < folders.size(); i++) {
            draft.variable("GIT_CONFIG_KEY_" + i, "safe.directory");
            draft.variable("GIT_CONFIG_VALUE_" + i, folders.get(i));
        }
    }

    private void inherit() throws IOException {
        for (String name : Inherited.ALWAYS) {
            pass(name);
        }
        for (String name : Inherited.WHEN_SET) {
            if (isSet(name)) {
                pass(name);
            }
        }
        for (String name : draft.policy().network().isRestricted() ? List.<String>of() : Inherited.PROXIES) {
            if (host.variable(name).contains("@") && !host.isInsideSession() && !isInSettings(name)) {
                reporter.notice(name + " holds a user name or password, so it stays outside the sandbox. "
                        + "To let it in, list it in `pass` under [env] in the settings.");
            } else if (isSet(name)) {
                pass(name);
            }
        }
        for (String name : Inherited.FOLDERS) {
            if (isSet(name) && Arrays.stream(host.variable(name).split(":", -1)).allMatch(this::isVisible)) {
                pass(name);
            } else if (isSet(name) && name.equals("SSL_CERT_DIR")) {
                carryCertificateFolders(name);
            }
        }
        for (String name : Inherited.CERTIFICATE_FILES) {
            if (isVisible(host.variable(name))) {
                pass(name);
            } else if (isSet(name)) {
                Optional<String> certificates =
                        Certificates.in(host.workingFolder().resolve(host.variable(name)), vault);
                if (certificates.isPresent()) {
                    draft.variable(name, draft.temporaryFile(".sv-" + name + ".pem", certificates.get()));
                } else {
                    reporter.notice(
                            name + " names no file of PEM certificates under 1 MiB, so it stays outside the sandbox.");
                }
            }
        }
    }

    /** Programs look a certificate up by its file's name, so the names stay. */
    private void carryCertificateFolders(String name) throws IOException {
        Path copy = draft.temporaryFolder().resolve(".sv-certificates");
        draft.step("folder", copy);
        for (String folder : host.variable(name).split(":", -1)) {
            Path real = vault.trust()
                    .check(host.workingFolder().resolve(folder))
                    .map(TrustedPath::real)
                    .orElse(null);
            if (folder.isEmpty() || real == null || !Files.isReadable(real)) {
                continue;
            }
            for (Path file :
                    Disk.list(real).stream().limit(MAX_CERTIFICATE_FILES).toList()) {
                Certificates.in(file, vault)
                        .ifPresent(text -> draft.temporaryFile(".sv-certificates/" + file.getFileName(), text));
            }
        }
        draft.variable(name, copy);
    }

    private boolean isInSettings(String name) {
        return settings.pass().contains(name) || settings.set().containsKey(name);
    }

    private Path shell() {
        String wanted = settings.shell().orElse(draft.context().platform().usualShell(host));
        Path usual = Path.of("/bin", wanted);
        Optional<Path> found = Files.isExecutable(usual) ? Optional.of(usual) : Programs.find(wanted);
        if (found.isEmpty() && settings.shell().isPresent()) {
            reporter.notice("the settings ask for " + wanted + ", which is not installed system-wide. Using bash.");
        }
        return found.orElse(Path.of("/bin/bash"));
    }

    /** The account's own folders are put first inside, where they can be seen. */
    private String path() {
        var folders = new LinkedHashSet<String>();
        folders.add(draft.context().copy().guest("bin").toString());
        folders.add(draft.context().copy().bin().toString());
        for (String folder : host.variable("PATH").split(":", -1)) {
            if (isVisible(folder) && !vault.holds(Path.of(folder))) {
                folders.add(folder);
            }
        }
        for (Path folder : draft.context().platform().systemPath()) {
            folders.add(folder.toString());
        }
        return String.join(":", folders);
    }

    /** Once the extensions have had their say. */
    void finish() {
        draft.variable(
                POLICY,
                host.isInsideSession()
                        ? host.variable(POLICY)
                        : draft.temporaryFile(".sv-policy", PolicyText.of(draft.policy())));
        explainHiddenCommand();
    }

    private void explainHiddenCommand() {
        if (draft.command().isEmpty() || draft.command().getFirst().contains("/")) {
            return;
        }
        for (String folder : host.variable("PATH").split(":", -1)) {
            if (folder.startsWith("/")
                    && !isVisible(folder)
                    && Files.isRegularFile(Path.of(folder, draft.command().getFirst()))) {
                draft.step(
                        "if-command-is-missing",
                        Text.printable("The host has it in " + folder + ", which the sandbox cannot see. "
                                + "Install it inside, or show its folder with `" + vault.command("share --read-only")
                                + "`."));
                return;
            }
        }
    }

    private boolean isVisible(String text) {
        if (!text.startsWith("/")) {
            return false;
        }
        Path path = Path.of(text).normalize();
        return host.isInsideSession()
                || vault.holds(path)
                || (draft.policy().shows(path) && draft.policy().shows(Disk.real(path)));
    }

    private boolean isSet(String name) {
        return !host.variable(name).isEmpty();
    }

    private void pass(String name) {
        draft.variable(name, Text.requireUtf8(host.variable(name), "the variable " + name));
    }
}
