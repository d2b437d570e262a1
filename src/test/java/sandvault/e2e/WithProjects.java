package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** For a class of tests with a user of its own, who starts each in a new repository that is yet to be made a project. */
abstract class WithProjects extends InShare {
    /** The agent "wreck" is a shell. */
    private static final String AGENT = "\n[agents.wreck]\ncommand = '/bin/sh'\nargs = ['-c']\n";

    @BeforeEach
    void resetSettings() {
        settings("");
    }

    void settings(String text) {
        user.settings(text + AGENT);
    }

    Result init(Path folder, Object... options) {
        return user.withSudo(user.sv("init", "--yes", folder).args(options)).assertSuccess();
    }

    /** Which of the paths, all of which exist on the host, a session can read. */
    static List<String> readable(Command shell, Path... paths) {
        assertThat(paths).allMatch(Files::exists);
        List<String> lines = shell.args(
                        "--", "sh", "-c", "for path; do ! test -r \"$path\" || echo \"$path\"; done; echo ran", "sh")
                .args((Object[]) paths)
                .output()
                .lines()
                .toList();
        assertThat(lines).endsWith("ran");
        return lines.subList(0, lines.size() - 1);
    }
}
