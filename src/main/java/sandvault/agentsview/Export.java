package sandvault.agentsview;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Parcel;
import sandvault.os.Reporter;
import sandvault.plan.Launch;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.session.InternalSession;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** The copy of a vault's transcripts in the host's state folder, and the user's choices about it. */
public record Export(VaultContext context) {
    private static final int MAX_FILES = 100_000;
    private static final long MAX_BYTES = 8L << 30;
    private static final int MAX_DEPTH = 16;

    public Path stateFile() {
        return folder().resolve("export.state");
    }

    public Path declinedFile() {
        return folder().resolve("declined.keys");
    }

    /** Returns whether the export is enabled, or empty until the user has been asked. */
    public Optional<Boolean> choice() throws IOException {
        return Files.exists(stateFile())
                ? Optional.of(Files.readString(stateFile()).strip().equals("enabled"))
                : Optional.empty();
    }

    public void choose(boolean enabled) throws IOException {
        Disk.chmod(Files.createDirectories(folder()), 0700);
        Disk.replace(stateFile(), enabled ? "enabled\n" : "disabled\n", 0600);
    }

    public Set<String> declined() throws IOException {
        return Files.exists(declinedFile())
                ? Files.readString(declinedFile())
                        .replace("\ufeff", "")
                        .lines()
                        .map(String::strip)
                        .collect(Collectors.toSet())
                : Set.of();
    }

    public void decline(List<String> keys) throws IOException {
        String before = Files.exists(declinedFile())
                ? Files.readString(declinedFile()).stripTrailing()
                : "# Delete a line to be asked about it again.";
        Disk.replace(declinedFile(), before + "\n" + String.join("\n", keys) + "\n", 0600);
    }

    public Path folder() {
        return context.host()
                .stateFolder()
                .resolve("agentsview")
                .resolve(context.vault().account().text());
    }

    /**
     * Updates the copy. A session is given the stamps and names of the files that the host has, and sends what is new.
     */
    public void refresh(Reporter reporter) throws IOException {
        Lock.holding(folder().resolve("lock"), () -> {}, () -> {
            var present = new TreeMap<String, Path>();
            long[] total = {0};
            for (Source source : Source.ALL) {
                list(Files.createDirectories(folder().resolve(source.agent())), source, present);
            }
            for (Path file : present.values()) {
                total[0] += Files.size(file);
            }
            byte[] known = String.join("\0", present.keySet()).getBytes(UTF_8);

            var parcel = List.of(new Parcel.Entry("known", 0, () -> new ByteArrayInputStream(known)));
            int[] files = {present.size()};
            InternalSession.of(context, "helper", List.of("transcripts"))
                    .with(List.of(this::withWorkspaceReadOnly), List.of())
                    .receive(
                            parcel,
                            stream -> Parcel.read(stream, (name, _, content) -> {
                                if (++files[0] > MAX_FILES) {
                                    throw tooMuch();
                                }
                                total[0] += store(name, content, MAX_BYTES - total[0]);
                            }),
                            reporter);
        });
    }

    /** Sends the new transcripts. This is the half of {@link #refresh} that runs inside the session. */
    public static void send(InputStream parcel, OutputStream output, VaultContext context, Reporter reporter)
            throws IOException {
        Vault vault = context.vault();
        var known = new HashSet<String>();
        Parcel.read(
                parcel,
                (_, _, content) -> known.addAll(List.of(new String(content.readAllBytes(), UTF_8).split("\0", -1))));
        var found = new TreeMap<String, Path>();
        for (Source source : Source.ALL) {
            Path top = vault.home().resolve(source.defaults().getFirst());
            if (Files.isDirectory(top) && !Files.isReadable(top)) {
                reporter.notice("the account cannot read " + top + ". Run `sudo chown -R " + vault.account() + " " + top
                        + "`.");
            } else if (Disk.real(top).equals(top)) {
                list(top, source, found);
            }
        }
        var entries = new ArrayList<Parcel.Entry>();
        for (var file : found.entrySet()) {
            if (file.getKey().split("/", 3)[2].equals(Database.NAME)) {
                new Database(file.getValue()).entry(known, context, reporter).ifPresent(entries::add);
                continue;
            }
            // A hard link could be a credentials file under another name.
            if (!known.contains(file.getKey())
                    && Files.getAttribute(file.getValue(), "unix:nlink").equals(1)) {
                entries.add(Parcel.Entry.of(file.getKey(), file.getValue()));
            }
        }
        Parcel.write(entries, output);
    }

    /** Collects the transcripts under names of the form MODIFIED/SIZE/AGENT/PATH. */
    private static void list(Path top, Source source, Map<String, Path> found) throws IOException {
        Files.walkFileTree(top, Set.of(), MAX_DEPTH, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String path = top.relativize(file).toString();
                if (attributes.isRegularFile() && source.takes(path) && Files.isReadable(file)) {
                    found.put(
                            Math.max(0, attributes.lastModifiedTime().toMillis()) + "/" + attributes.size() + "/"
                                    + source.agent() + "/" + path,
                            file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Returns by how much the copy grew. */
    private long store(String name, InputStream content, long room) throws IOException {
        String[] parts = name.split("/", 4);
        if (parts.length < 4
                || !parts[0].matches("\\d{1,15}")
                || Source.ALL.stream().noneMatch(source -> source.agent().equals(parts[2]) && source.takes(parts[3]))) {
            throw new Failure("the session sent a file that is not a transcript");
        }
        Path file = folder().resolve(parts[2]).resolve(parts[3]);
        moveClashAside(file);
        long before = Files.exists(file) ? Files.size(file) : 0;
        Files.createDirectories(Disk.parent(file));
        Path draft = Files.createTempFile(folder(), ".sv-", ".new");
        try (var output = Files.newOutputStream(draft)) {
            long size = 0;
            for (byte[] chunk = content.readNBytes(1 << 16); chunk.length > 0; chunk = content.readNBytes(1 << 16)) {
                size += chunk.length;
                if (size - before > room) {
                    throw tooMuch();
                }
                output.write(chunk);
            }
            Files.setLastModifiedTime(draft, FileTime.fromMillis(Long.parseLong(parts[0])));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            return size - before;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A file may have become a folder inside, or a folder a file. */
    private void moveClashAside(Path file) throws IOException {
        for (Path step = file; !step.equals(folder()); step = Disk.parent(step)) {
            if (step.equals(file) ? Files.isDirectory(step) : Files.isRegularFile(step)) {
                Files.move(step, step.resolveSibling("old-" + UUID.randomUUID()));
            }
        }
    }

    private Failure tooMuch() {
        return new Failure("the transcripts in " + folder()
                + " would pass 100,000 files or 8 GiB. Delete old ones, there and in the sandbox.");
    }

    /**
     * The export's session handles an agent's database after the last snapshot, so a change to the workspace would go
     * unreported.
     */
    private Launch withWorkspaceReadOnly(Launch launch) {
        return launch.with(new Rule(context.vault().workspace(), Access.READ, "the workspace"));
    }
}
