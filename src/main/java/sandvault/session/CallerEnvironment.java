package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.policy.Inherited;
import sandvault.vault.Host;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/**
 * What the paths in the caller's environment variables lead to, and which of them a session can see.
 *
 * @param shell empty if the wanted one is not installed
 * @param path the folders of the caller's PATH that the session can see, and that it cannot write or that are in its project
 * @param visible the environment variables that name only what the session can see
 * @param toolFolders the environment variables that name a toolchain which it can see
 * @param certificateFiles by environment variable, the certificates in each file that the session cannot see
 * @param certificateFolder by file name, those in the folders of SSL_CERT_DIR, if it cannot see them
 * @param hiddenCommandFolder where the caller has the session's command, if it cannot see that
 */
public record CallerEnvironment(
        Optional<Path> shell,
        List<String> path,
        Set<String> visible,
        Map<String, String> toolFolders,
        Map<String, String> certificateFiles,
        Map<String, String> certificateFolder,
        Optional<String> hiddenCommandFolder) {
    static final String CERTIFICATE_FOLDERS = "SSL_CERT_DIR";
    private static final int MAX_CERTIFICATE_FILES = 1000;

    /** The function gives the name by which the session can see a path, if it can. */
    public static CallerEnvironment read(
            VaultContext context, List<String> command, Function<Path, Optional<Path>> inside) throws IOException {
        Host host = context.host();
        Function<String, Optional<String>> nameInside = text -> !text.startsWith("/")
                ? Optional.empty()
                : inside.apply(Path.of(text).normalize())
                        .map(name -> name.equals(Path.of(text).normalize()) ? text : name.toString());
        Predicate<String> isVisible = text -> nameInside.apply(text).equals(Optional.of(text));
        var visible = new HashSet<String>();
        for (String name : Inherited.FOLDERS) {
            if (entries(host, name).stream().allMatch(isVisible)) {
                visible.add(name);
            }
        }
        var toolFolders = new LinkedHashMap<String, String>();
        for (String name : Inherited.TOOL_FOLDERS) {
            nameInside.apply(host.variable(name)).ifPresent(folder -> toolFolders.put(name, folder));
        }
        var files = new HashMap<String, String>();
        for (String name : Inherited.CERTIFICATE_FILES) {
            if (isVisible.test(host.variable(name))) {
                visible.add(name);
            } else if (!host.variable(name).isEmpty()) {
                Certificates.in(host.workingFolder().resolve(host.variable(name)), context.vault())
                        .ifPresent(text -> files.put(name, text));
            }
        }
        List<String> path = entries(host, "PATH");
        var pathInside = new ArrayList<String>();
        for (String folder : path) {
            nameInside
                    .apply(folder)
                    .filter(name -> mayBeOnPath(Path.of(name), context.vault()))
                    .ifPresent(pathInside::add);
        }
        return new CallerEnvironment(
                shell(context),
                pathInside,
                visible,
                toolFolders,
                files,
                visible.contains(CERTIFICATE_FOLDERS) ? Map.of() : certificateFolder(host, context.vault()),
                path.stream()
                        .filter(folder -> holdsCommand(folder, command)
                                && nameInside
                                        .apply(folder + "/" + command.getFirst())
                                        .isEmpty())
                        .findFirst());
    }

    /** An activated virtualenv is one such folder in a project. */
    private static boolean mayBeOnPath(Path folder, Vault vault) {
        Optional<Path> project = vault.scope().project();
        return !vault.holds(folder) || (project.isPresent() && folder.startsWith(project.get()));
    }

    private static List<String> entries(Host host, String name) {
        return List.of(host.variable(name).split(":", -1));
    }

    private static Optional<Path> shell(VaultContext context) {
        String wanted =
                context.settings().shell().orElse(context.platform().system().usualShell(context.host()));
        Path usual = Path.of("/bin", wanted);
        return Files.isExecutable(usual) ? Optional.of(usual) : Programs.find(wanted);
    }

    private static boolean holdsCommand(String folder, List<String> command) {
        return !command.isEmpty()
                && !command.getFirst().contains("/")
                && folder.startsWith("/")
                && Files.isRegularFile(Path.of(folder, command.getFirst()));
    }

    /** Programs look a certificate up by its file's name, so the names stay. */
    private static Map<String, String> certificateFolder(Host host, Vault vault) throws IOException {
        var certificates = new LinkedHashMap<String, String>();
        for (String folder : entries(host, CERTIFICATE_FOLDERS)) {
            Optional<Path> real = folder.isEmpty()
                    ? Optional.empty()
                    : vault.trust()
                            .check(host.workingFolder().resolve(folder))
                            .map(TrustedPath::real)
                            .filter(Files::isReadable);
            for (Path file : real.isEmpty()
                    ? List.<Path>of()
                    : Disk.list(real.get()).stream()
                            .limit(MAX_CERTIFICATE_FILES)
                            .toList()) {
                Certificates.in(file, vault)
                        .ifPresent(text -> certificates.put(String.valueOf(file.getFileName()), text));
            }
        }
        return certificates;
    }
}
