package sandvault.toolchain;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** The toolchains that a vault's shares hold, whether {@code sv init} or {@code sv share} made those. */
public record SharedToolchains(Vault vault, List<Toolchain> known) {
    private static final int MAX_VERSIONS_FILE = 64 << 10;

    public static SharedToolchains of(Vault vault, Host host, Image image) throws IOException {
        for (Share share : vault.shares()) {
            if (!share.isProject()) {
                return new SharedToolchains(vault, Toolchain.all(image, host));
            }
        }
        return new SharedToolchains(vault, List.of());
    }

    /** Rules that hide the credential files that the policy would show. */
    public List<Rule> credentials(Policy policy) throws IOException {
        var rules = new ArrayList<Rule>();
        for (Toolchain toolchain : known) {
            for (Path file : toolchain.credentials()) {
                if (policy.shows(file) && isShared(file)) {
                    rules.add(new Rule(
                            file,
                            Access.NONE,
                            "credentials of " + toolchain.title(),
                            Source.SECRET,
                            Source.BUILT_IN.label()));
                }
            }
        }
        return rules;
    }

    /** Their folders and programs as the user spells them, which is how their own scripts and symlinks do. */
    public List<Path> paths() {
        var paths = new ArrayList<Path>();
        for (Toolchain toolchain : known) {
            paths.addAll(sharedPathsOf(toolchain));
        }
        return paths;
    }

    /** What a session needs in order to use them. */
    public ToolchainSetup setup(Policy policy) {
        var variables = new LinkedHashMap<String, String>();
        var files = new LinkedHashMap<Path, String>();
        for (Toolchain toolchain : known) {
            if (!sharedPathsOf(toolchain).isEmpty()) {
                variables.putAll(toolchain.variables(policy, vault.scope().project()));
                toolchain
                        .versionsFile()
                        .ifPresent(file -> versionsIn(file.getKey())
                                .ifPresent(text -> files.put(vault.home().resolve(file.getValue()), text)));
            }
        }
        return new ToolchainSetup(variables, files);
    }

    private List<Path> sharedPathsOf(Toolchain toolchain) {
        var paths = new ArrayList<>(toolchain.folders());
        paths.addAll(toolchain.programs());
        paths.removeIf(path -> !isShared(Disk.real(path)));
        return paths;
    }

    private boolean isShared(Path real) {
        for (Share share : vault.shares()) {
            if (real.startsWith(share.path()) && !share.isProject()) {
                return true;
            }
        }
        return false;
    }

    private Optional<String> versionsIn(Path file) {
        return vault.trust()
                .check(file)
                .flatMap(trusted -> Disk.readUntrusted(trusted.real(), MAX_VERSIONS_FILE))
                .map(text -> file.toString().endsWith(".toml") ? toolsTable(text) : text);
    }

    /** The other tables of mise's settings can hold secrets, and so can comments. */
    static String toolsTable(String toml) {
        var kept = new StringBuilder();
        boolean inTools = false;
        for (String line : toml.replace("\ufeff", "").lines().map(String::strip).toList()) {
            if (line.startsWith("[")) {
                inTools = line.startsWith("[tools]") || line.startsWith("[tools.");
            }
            if (inTools && !line.startsWith("#")) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }
}
