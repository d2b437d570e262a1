package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Reporter;
import sandvault.repository.GitInput;
import sandvault.repository.GitInputs;
import sandvault.repository.Repository;
import sandvault.session.VaultContext;
import sandvault.vault.Trust;

/**
 * Keeps the git that {@code sv} runs in one folder from settings and programs that a session could have written.
 *
 * @param settings the git settings that switch off what it must not run there
 * @param untrustedGlobal a file of the user's own settings that lies in a share, as in a repository of dotfiles
 */
record GitGuard(Map<String, String> settings, Optional<Path> untrustedGlobal) {
    /** Refuses a folder in which git cannot be made safe. */
    static GitGuard of(Path folder, VaultContext context) throws IOException {
        Trust trust = context.trust();
        refuseUntrusted(folder, trust);
        var inputs = new GitInputs(context.host());
        List<GitInput> global = inputs.everywhere();
        List<Path> entries = Repository.entriesAround(folder);
        Optional<Repository> repository =
                entries.isEmpty() ? Optional.empty() : Optional.of(Repository.at(entries.getFirst()));
        var settings = new HashMap<String, String>();
        var remaining = new ArrayList<>(repository.isPresent() ? inputs.namedBySettingsOf(repository.get()) : global);
        Optional<Path> untrustedGlobal = Optional.empty();
        for (GitInput input : global) {
            // Only one occurrence is removed, because the repository's own settings may include the same file.
            if (input.use() == GitInput.Use.SETTINGS
                    && trust.check(input.path()).isEmpty()
                    && remaining.remove(input)) {
                untrustedGlobal = Optional.of(input.path());
            }
        }
        var trusted = new HashMap<Path, Boolean>();
        for (GitInput input : remaining) {
            if (input.use() == GitInput.Use.SETTINGS) {
                trust.require(
                        input.path(),
                        "git would take settings from " + input.path().normalize()
                                + ", which the sandbox can write to or once could, so sv runs no git there.");
            } else if (!input.setting().isEmpty()
                    // Without the list of ignored files, secrets could follow the user's changes into a clone.
                    && !input.setting().equals("core.excludesfile")
                    // Git takes the first value of these, and complains of a second. sv names no remote to git.
                    && !input.setting().matches("(?s)remote\\..*\\.(upload|receive)pack")
                    && !trusted.computeIfAbsent(
                            input.path(), path -> trust.check(path).isPresent())) {
                settings.put(input.setting(), "");
            }
        }
        if (repository.isPresent() && !trust.holdsThroughout(repository.get().top())) {
            // Filters run in the working tree, where `npx` or `python -m` would find a session's code.
            for (String filter : inputs.filtersOf(repository.get())) {
                for (String name :
                        filter.equals("lfs") ? List.<String>of() : List.of("clean", "smudge", "process", "required")) {
                    settings.put("filter." + filter + "." + name, "");
                }
            }
        }
        return new GitGuard(settings, untrustedGlobal);
    }

    /**
     * Refuses an untrusted folder. In a share, git is safe only at the top of a repository whose .git is read-only,
     * since a session could plant another repository further down.
     */
    static void refuseUntrusted(Path folder, Trust trust) {
        Path git = folder.resolve(".git");
        boolean isTop = Files.exists(git, NOFOLLOW_LINKS);
        trust.require(
                isTop ? git : folder,
                "the sandbox can write to " + (isTop ? git : folder) + ", or once could, so sv runs no git there."
                        + (isTop ? "" : " Use the top folder of your own repository."));
    }

    Map<String, String> variables() {
        return untrustedGlobal.isPresent()
                ? Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1")
                : Map.of();
    }

    void sayWhatIsLeftOut(Reporter reporter) {
        untrustedGlobal.ifPresent(
                file -> reporter.notice("git runs without your global settings, credential helpers too, as " + file
                        + " lies in a share, or once did"));
    }
}
