package sandvault.home;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import sandvault.os.Programs;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.vault.Host;

/** Gives a session the user's dotfiles, hooks and git identity. guest/home.sh and guest/dotfiles.sh do the work. */
public final class UserSetup implements Extension {
    private static final String LATER_SHELLS = """
            # Gives shells that start later in a session, as in tmux, its PATH and your dotfiles.
            if [ -n "${SV_GUEST-}" ]; then sv_file=NAME; . "$SV_GUEST/later-shell.sh"; fi
            """;

    @Override
    public void prepare(Draft draft) throws IOException {
        draft.step("read-dotfiles", "");
        Host host = draft.context().host();
        if (host.isInsideSession()) {
            return;
        }
        for (String name : List.of(".zshrc", ".zprofile", ".bashrc", ".profile")) {
            draft.defaultFile(name, LATER_SHELLS.replace("NAME", name));
        }
        draft.step(
                "set-up-home",
                "[safe]\n\tdirectory = " + quoted(draft.context().vault().workspace() + "/*") + "\n");
        draft.step("git-identity", identity(host));
    }

    private static String identity(Host host) throws IOException {
        if (!hasGitSettings(host) || Programs.find("git").isEmpty()) {
            return "";
        }
        var git =
                Programs.builder(List.of("git", "config", "--includes", "-z", "--get-regexp", "^user\\.(name|email)$"));
        // Not --global, which reads only one of the user's two files.
        git.environment()
                .putAll(Map.of("HOME", host.home().toString(), "GIT_CONFIG_NOSYSTEM", "1", "GIT_DIR", "/dev/null"));
        for (String name : List.of("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL")) {
            if (!host.variable(name).isEmpty()) {
                git.environment().put(name, host.variable(name));
            }
        }
        var lines = new StringBuilder();
        for (String entry : Programs.run(git).output().split("\0", -1)) {
            int end = entry.indexOf('\n');
            if (entry.startsWith("user.") && end > 0) {
                lines.append("\t" + entry.substring("user.".length(), end) + " = " + quoted(entry.substring(end + 1))
                        + "\n");
            }
        }
        return lines.isEmpty() ? "" : "[user]\n" + lines;
    }

    /** Spares a process, and on a Mac without developer tools a dialog. */
    private static boolean hasGitSettings(Host host) {
        return Files.exists(host.home().resolve(".gitconfig"))
                || Files.exists(host.settingsFolder().resolveSibling("git/config"))
                || !host.variable("GIT_CONFIG_GLOBAL").isEmpty();
    }

    private static String quoted(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
