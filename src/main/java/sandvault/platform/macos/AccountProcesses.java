package sandvault.platform.macos;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import sandvault.os.Programs;
import sandvault.vault.Vault;

/**
 * What runs as a vault's account. A Mac has no namespaces, so what a session over SSH leaves running has no holder above it,
 * and only this finds it. A process can choose its name, so the answer only decides whether the user is asked before a share
 * is withdrawn, and whether an old copy of the product is kept.
 *
 * @param lines a process's id, its parent's id and its arguments
 */
public record AccountProcesses(List<String> lines) {
    private static final Pattern ANY_PROCESS = Pattern.compile(" *\\d+ +\\d+ .*");
    /** After a first login launchd keeps agents such as distnoted and cfprefsd running, until a reboot. */
    private static final Pattern LAUNCHD_AGENT =
            Pattern.compile(" *\\d+ +1 +/(System|usr/libexec|usr/sbin|Library/Apple)/.*");

    public static AccountProcesses of(Vault vault) throws IOException {
        return new AccountProcesses(
                Programs.run("ps", "-ww", "-U", vault.account().text(), "-o", "pid=", "-o", "ppid=", "-o", "args=")
                        .output()
                        .lines()
                        .toList());
    }

    /** Whether any process comes from a session, including one that an ended session left behind. */
    public boolean anyFromASession() {
        return lines.stream()
                .anyMatch(line -> ANY_PROCESS.matcher(line).matches()
                        && !LAUNCHD_AGENT.matcher(line).matches());
    }
}
