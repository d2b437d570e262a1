package sandvault.network;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import sandvault.config.AllowList;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.os.Lock;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;

/** A file that holds one {@link Allowed}. It lies where no session can write. */
public record AllowedFile(Path path, Host host) {
    private static final String FORMAT = "1";

    /** The lasting file of a project and its clones, or without a project that of the vault's other sessions. */
    public static AllowedFile of(VaultContext context, Optional<Path> project) {
        Path folder = context.host()
                .stateFolder()
                .resolve("allowed")
                .resolve(context.vault().name().text());
        return new AllowedFile(
                folder.resolve(
                        project.isEmpty()
                                ? "no-project"
                                : Digests.shortOf(project.get().toString())),
                context.host());
    }

    /** The lasting file for the sessions that start in that context. */
    public static AllowedFile of(VaultContext context) {
        return of(context, context.vault().scope().projectOfSettings());
    }

    /** The file of one running session, which goes with its directory. */
    public static AllowedFile of(SessionDirectory directory, Host host) {
        return new AllowedFile(AllowChannel.folder(directory).resolve("allowed"), host);
    }

    /** A file that is missing allows nothing. */
    public Allowed read() throws IOException {
        if (!Files.exists(path)) {
            return Allowed.NOTHING;
        }
        String remedy = "Upgrade this sv, or delete that file and allow its hosts again.";
        try {
            Properties fields = Fields.read(path, FORMAT, remedy);
            return new Allowed(hosts(fields), ports(fields, "reach"), ports(fields, "publish"));
        } catch (IllegalArgumentException | CharacterCodingException | AccessDeniedException damaged) {
            throw new Failure(path + " is damaged or unreadable. " + remedy);
        }
    }

    public void change(UnaryOperator<Allowed> edit) throws IOException {
        Files.createDirectories(host.stateFolder());
        Lock.holding(host.stateFolder().resolve("allowed.lock"), () -> {}, () -> write(edit.apply(read())));
    }

    public void delete() throws IOException {
        Files.deleteIfExists(path);
    }

    private void write(Allowed allowed) throws IOException {
        if (!allowed.hasEntries()) {
            delete();
            return;
        }
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        fields.setProperty("hosts", joined(allowed.hosts()));
        fields.setProperty("reach", joined(allowed.reach()));
        fields.setProperty("publish", joined(allowed.publish()));
        try {
            // A session's folder is its supervisor's to make.
            if (path.startsWith(host.stateFolder())) {
                Disk.createPrivateFolders(Disk.parent(path));
            }
            Disk.replace(path, Fields.text(fields, "Written by sv allow and sv init"), 0600);
        } catch (IOException e) {
            throw new Failure("cannot write " + path + ", so the list is as it was: " + Failure.textOf(e));
        }
    }

    private static List<String> hosts(Properties fields) {
        List<String> hosts = words(fields, "hosts");
        for (String host : hosts) {
            if (!AllowList.isEntry(host)) {
                throw new IllegalArgumentException("no entry of an allow-list");
            }
        }
        return hosts;
    }

    private static String joined(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static List<String> words(Properties fields, String name) {
        String text = fields.getProperty(name, "");
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
    }

    private static List<Integer> ports(Properties fields, String name) {
        var ports = new ArrayList<Integer>();
        for (String word : words(fields, name)) {
            int port = Integer.parseInt(word);
            if (port < Network.LOWEST_PORT || port > Destination.MAX_PORT) {
                throw new IllegalArgumentException("no port that can be opened");
            }
            ports.add(port);
        }
        return ports;
    }
}
