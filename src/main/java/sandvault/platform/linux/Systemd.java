package sandvault.platform.linux;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Programs;

/** The systemd instance that makes scopes for a user without root: their user manager, or for root the system's. */
record Systemd(int uid) {
    static Systemd ofCaller() {
        return new Systemd((int) new UnixSystem().getUid());
    }

    /** Says why it can make no scope, if that is so. */
    Optional<String> obstacle() {
        if (!Files.isDirectory(Path.of("/run/systemd/system"))
                || Programs.find("systemd-run").isEmpty()) {
            return Optional.of("this system does not run systemd");
        }
        return uid == 0 || Files.exists(runtimeFolder().resolve("systemd/private"))
                ? Optional.empty()
                : Optional.of(
                        "your systemd user manager is not running. A login starts it, and `loginctl enable-linger` keeps it running");
    }

    /** Whether its scopes last beyond the user's last login. */
    boolean outlastsLogins(String user) {
        return uid == 0 || Files.exists(Path.of("/var/lib/systemd/linger", user));
    }

    /** The cgroup below which it may use controllers. */
    Path cgroup() {
        String id = Integer.toUnsignedString(uid);
        return Path.of("/sys/fs/cgroup", uid == 0 ? "" : "user.slice/user-" + id + ".slice/user@" + id + ".service");
    }

    Path cgroupOf(String scope) {
        return cgroup().resolve(slice()).resolve(scope + ".scope");
    }

    /** The words that go before a command to run it in a new scope. */
    List<String> inScope(String scope, List<String> properties) {
        var words = new ArrayList<>(
                uid == 0
                        ? List.of("env", "systemd-run")
                        : List.of("env", "XDG_RUNTIME_DIR=" + runtimeFolder(), "systemd-run", "--user"));
        words.addAll(List.of("--scope", "--quiet", "--collect", "--slice=" + slice(), "--unit=" + scope));
        properties.forEach(property -> words.add("--property=" + property));
        // With that variable, tmux would move its pane to yet another scope.
        words.addAll(List.of("--", "env", "-u", "XDG_RUNTIME_DIR"));
        return words;
    }

    int version() throws IOException {
        Matcher number = Pattern.compile("systemd (\\d{1,6})").matcher(Programs.check("systemd-run", "--version"));
        return number.lookingAt() ? Integer.parseInt(number.group(1)) : 0;
    }

    private String slice() {
        return uid == 0 ? "system.slice" : "app.slice";
    }

    private Path runtimeFolder() {
        return Path.of("/run/user", Integer.toUnsignedString(uid));
    }
}
