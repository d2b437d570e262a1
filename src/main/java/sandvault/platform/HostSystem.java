package sandvault.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.policy.Caps;
import sandvault.vault.Host;

/** The programs and conventions of the operating system. */
public interface HostSystem {

    default String usualShell(Host host) {
        return host.variable("SHELL").endsWith("/zsh") ? "zsh" : "bash";
    }

    /** The end of a session's PATH. */
    List<Path> systemPath();

    /** The system, as Node.js names it. */
    String nodeName();

    /** Returns the host's package manager, or empty where agents are installed inside. */
    default Optional<HostPackages> hostPackages() {
        return Optional.empty();
    }

    default boolean hasSimulators() {
        return false;
    }

    /** The command that prints the image on the user's clipboard as a PNG file, or as AppleScript's text for that. */
    List<String> clipboardCommand(Host host);

    /** Says why the caps would not hold here, if that is so. */
    Optional<String> obstacleToCaps(Caps caps) throws IOException;

    /** For caps that have no obstacle. */
    CappedScope cap(Caps caps, String shortId) throws IOException;

    /** The words, if it takes any, that go before a command so that it lives on when its user logs out. */
    default List<String> outlastingLogins(Host host, String name) {
        return List.of();
    }

    /** The command that shows a desktop notification, or none where there is no desktop. Both texts stay data, and begin with a letter. */
    List<String> notificationCommand(Host host, String title, String body);

    /** Lets this process open as many files as the system allows it. Its children would inherit that. */
    void raiseFileLimit();
}
