package sandvault.platform.macos;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Rule;

/**
 * Renders a policy as a Seatbelt profile. A pure function. In a profile the last match wins, and the policy lists
 * parents first. A specific operation beats its wildcard in any order, so the rules for paths use wildcards alone.
 */
final class Seatbelt {
    /** Paths are parameters, so that none is ever read as profile text. */
    record Profile(String text, Map<String, String> parameters) {}

    private static final String WAYS_OUT = """
            (version 1)
            (allow default)

            ; Other programs would do these things for the session, outside the profile.
            (deny lsopen)
            (deny appleevent-send)
            (deny job-creation)
            (deny file-mount file-unmount)
            (deny mach-lookup
              (global-name "com.apple.lsd.modifydb")
              (global-name "com.apple.coreservices.quarantine-resolver")
              (global-name "com.apple.coreservices.appleevents")
              (global-name "com.apple.appleeventsd")
              (global-name "com.apple.DiskArbitration.diskarbitrationd")
              (global-name "com.apple.NetAuthAgent")
              (global-name "com.apple.NetAuthSysAgent")
              (global-name "com.apple.pasteboard.1"))
            ; TIOCSTI, which types into a terminal. Some releases do not know its name.
            (deny file-ioctl (ioctl-command 2147578994))
            ; These change a file through a read-only descriptor.
            (deny system-fcntl (fcntl-command 80 110))
            (deny signal)
            (allow signal (target same-sandbox))
            (deny process-info*)
            (allow process-info* (target same-sandbox))
            ; lsof and pgrep begin with the list of all process ids, which has no target.
            (allow process-info-listpids)
            ; A set-uid program does not start under a profile.
            (allow process-exec (literal "/bin/ps") (with no-sandbox))
            """;

    private static final String NAME_LOOK_UPS = """

            ; Name look-ups.
            (allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))
            """;

    private static final String NO_NETWORK = """

            ; A restricted network. The services would look up or fetch for the session.
            (deny network*)
            (deny mach-lookup (global-name "com.apple.dnssd.service") (global-name "com.apple.nsurlsessiond"))
            """;

    private static final String LAST = """

            ; The system log.
            (allow network-outbound (remote unix-socket (literal "/private/var/run/syslog")))
            ; Raw disks and packet capture. Last, so that a writable /dev does not undo it.
            (deny file-read* file-read-metadata file-write* file-link (regex #"^(/private)?/dev/(r?disk|bpf)"))
            """;

    private final Policy policy;
    private final StringBuilder text = new StringBuilder(WAYS_OUT);
    private final Map<Path, String> names = new LinkedHashMap<>();

    private Seatbelt(Policy policy) {
        this.policy = policy;
    }

    static Profile render(Policy policy) {
        var renderer = new Seatbelt(policy);
        renderer.text.append(policy.network().isRestricted() ? NO_NETWORK : "");
        renderer.addRules();
        renderer.addAllowances();
        renderer.addNetwork();
        renderer.addLiterals(
                "Hidden folders on the way to visible ones, which realpath inspects.",
                "allow file-read-metadata",
                renderer.waysIn());
        renderer.addLiterals(
                "Rules go by name, so renaming these would carry files out of their rule.",
                "deny file-write-create file-write-unlink",
                renderer.pinned());
        var parameters = new LinkedHashMap<String, String>();
        renderer.names.forEach((path, name) -> parameters.put(name, path.toString()));
        return new Profile(renderer.text + LAST, Collections.unmodifiableMap(parameters));
    }

    private void addRules() {
        text.append("\n; The policy. A hard link or a socket would give more than reading does.\n");
        for (Rule rule : policy.rules()) {
            String tree = "(subpath " + parameter(rule.path()) + ")";
            String write = rule.access() == Access.WRITE ? "(allow" : "(deny";
            text.append(rule.access().showsHostFiles() ? "(allow" : "(deny");
            text.append(" file-read* " + tree + ")\n");
            text.append(write + " file-write* file-link " + tree + ")\n");
            text.append(write + " network-outbound (remote unix-socket " + tree + "))\n");
        }
    }

    private void addAllowances() {
        var listed = new LinkedHashSet<Path>();
        String launchServices = "deny";
        for (Allowance allowance : policy.allowances()) {
            switch (allowance) {
                case Allowance.Containers _, Allowance.ContainerFiles _ ->
                    throw new IllegalArgumentException("macOS has no containers");
                case Allowance.Listing listing -> listed.add(listing.folder());
                case Allowance.Symlink _ -> {
                    // It is among the ways in.
                }
                case Allowance.PrivateGit _, Allowance.GitHub _ -> {
                    // Its folders have rules of their own.
                }
                case Allowance.LaunchServices _ -> launchServices = "allow";
            }
        }
        addLiterals("Hidden folders whose names can be read.", "allow file-read*", listed);
        text.append("\n; Only a session with a browser may register an application.\n");
        text.append(
                "(" + launchServices + " mach-lookup (global-name \"" + Allowance.LaunchServices.SERVICE + "\"))\n");
    }

    /** Single ports are allowed, since denying one of many is not reliable. */
    private void addNetwork() {
        Network network = policy.network();
        if (!network.isRestricted()) {
            text.append(NAME_LOOK_UPS);
            return;
        }
        text.append("\n; Its own sockets, and the ports that are opened to it.\n");
        for (Rule rule : policy.rules()) {
            if (rule.access() == Access.WRITE) {
                text.append("(allow network-bind network-inbound (local unix-socket (subpath " + parameter(rule.path())
                        + ")))\n");
            }
        }
        SortedSet<Integer> own = network.numbers(Network.Use.OWN);
        own.addAll(network.numbers(Network.Use.PUBLISH));
        for (int port : Stream.concat(own.stream(), network.reached().stream())
                .distinct()
                .toList()) {
            text.append("(allow network-outbound (remote ip \"localhost:" + port + "\"))\n");
        }
        // Agents wait for the end of a sign-in on a port that they choose.
        for (Object port : network.mode() == Network.Mode.ALLOW_LIST ? List.of("*") : own) {
            text.append("(allow network-bind network-inbound (local ip \"*:" + port + "\"))\n");
        }
    }

    private void addLiterals(String reason, String verdict, Set<Path> paths) {
        text.append("\n; " + reason + "\n");
        for (Path path : paths) {
            text.append("(" + verdict + " (literal " + parameter(path) + "))\n");
        }
    }

    private Set<Path> waysIn() {
        var folders = new LinkedHashSet<Path>();
        for (Rule rule : policy.rules()) {
            if (rule.access().showsHostFiles()) {
                for (Path above = rule.path().getParent(); above != null; above = above.getParent()) {
                    if (!policy.shows(above)) {
                        folders.add(above);
                    }
                }
            }
        }
        for (Allowance.Symlink symlink : policy.symlinks()) {
            for (Path step = symlink.path(); step != null && !policy.shows(step); step = step.getParent()) {
                folders.add(step);
            }
        }
        return folders;
    }

    private Set<Path> pinned() {
        var paths = new LinkedHashSet<Path>();
        for (Rule rule : policy.rules()) {
            if (rule.access() == Access.WRITE || isWritable(Disk.parent(rule.path()))) {
                paths.add(rule.path());
            }
            paths.addAll(policy.writableAbove(rule));
        }
        return paths;
    }

    private boolean isWritable(Path path) {
        return policy.ruleFor(path).access() == Access.WRITE;
    }

    private String parameter(Path path) {
        return "(param \"" + names.computeIfAbsent(path, _ -> "P" + names.size()) + "\")";
    }
}
