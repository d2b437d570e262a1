package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/** Gathers, on the host, the user's instructions, skills and settings for one agent. */
public final class Import {
    private static final int MAX_FILES = 5000;
    private static final long MAX_BYTES = 100L << 20;
    private static final int MAX_DEPTH = 32;
    private static final Pattern NEVER =
            Pattern.compile("\\.git|node_modules|\\.venv|__pycache__|\\.DS_Store|sandvault-sv");
    private static final Pattern LOGIN =
            Pattern.compile(".*\\.env|\\.env(rc|\\..*)|\\.netrc|\\.npmrc|(.*credentials|auth)\\.json");

    private final VaultContext context;
    private final Set<Path> logins = new HashSet<>();
    private final List<Parcel.Entry> entries = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private long bytes;

    public Import(Agent agent, VaultContext context) throws IOException {
        this.context = context;
        Path home = context.host().home();
        for (Agent any : context.agents().all()) {
            any.logins().forEach(login -> logins.add(Disk.real(home.resolve(login))));
        }
        for (String name : agent.imports()) {
            if (Files.exists(home.resolve(name), NOFOLLOW_LINKS)) {
                gather(name, home.resolve(name), 0, Path.of("/"));
            }
        }
    }

    public List<Parcel.Entry> entries() {
        return List.copyOf(entries);
    }

    /** Each with its reason. */
    public List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    /** The other half, inside. A file that differs is kept under another name. */
    public static void receive(InputStream parcel, Agent agent, Vault vault, Reporter reporter) throws IOException {
        Parcel.read(parcel, (name, mode, content) -> {
            Path target = vault.home().resolve(name);
            Files.createDirectories(Disk.parent(target));
            Disk.replace(target, content, mode | 0600, draft -> {
                if (Files.isRegularFile(target)
                        && Files.mismatch(target, draft) >= 0
                        && !isOursBesides(target, draft, agent)) {
                    reporter.notice("the sandbox's own " + name + " is now " + Disk.keepCopy(target));
                }
            });
        });
    }

    /** Whether all that the old file has more is what a launch adds, and the next one adds again. */
    private static boolean isOursBesides(Path old, Path draft, Agent agent) throws IOException {
        String before = new String(Files.readAllBytes(old), UTF_8);
        String after = new String(Files.readAllBytes(draft), UTF_8);
        if (!DataFile.isOne(old)) {
            return Notes.withBlock(before, "").equals(Notes.withBlock(after, ""))
                    || Notes.withBlock(before, "").equals(Notes.withBlock("", ""));
        }
        Map<String, Object> expected = DataFile.parse(old, after).orElse(Map.of());
        for (Agent.FirstRun entry : agent.firstRun()) {
            expected = old.endsWith(entry.file()) ? Trees.completed(expected, entry.values()) : expected;
        }
        Optional<Map<String, Object>> present = DataFile.parse(old, before);
        return present.isPresent() && Trees.holdsAll(expected, present.get());
    }

    /** The user links a folder or a skill into place. A deeper link came with the skill, and may not leave it. */
    private void gather(String name, Path path, int depth, Path fence) throws IOException {
        Path real = context.trust().check(path).map(TrustedPath::real).orElse(null);
        String fileName = String.valueOf(path.getFileName());
        if (NEVER.matcher(fileName).matches()) {
            return;
        }
        if (real == null || !real.startsWith(fence) || depth > MAX_DEPTH) {
            leftOut.add(name + ", which links elsewhere");
        } else if (logins.contains(real)
                || LOGIN.matcher(fileName).matches()
                || LOGIN.matcher(String.valueOf(real.getFileName())).matches()) {
            leftOut.add(name + ", which holds a login");
        } else if (Files.isDirectory(real)
                && Files.isSymbolicLink(path)
                && Disk.parent(path).startsWith(real)) {
            leftOut.add(name + ", which links in a loop");
        } else if (Files.isDirectory(real)) {
            for (Path entry : Disk.list(real)) {
                gather(name + "/" + entry.getFileName(), entry, depth + 1, depth == 1 ? real : fence);
            }
        } else if (Files.isRegularFile(real) && Files.isReadable(real)) {
            add(name, real, depth == 0);
        } else {
            leftOut.add(name + ", which is no readable file");
        }
    }

    private void add(String name, Path file, boolean listed) throws IOException {
        bytes += Files.size(file);
        if (entries.size() >= MAX_FILES || bytes > MAX_BYTES) {
            throw new Failure("with " + name + " there are more than 5,000 files or 100 MiB, so nothing was copied. "
                    + "Narrow `import` for this agent in the settings.");
        }
        String text = new String(Files.readAllBytes(file), UTF_8);
        if (DataFile.isOne(Path.of(name)) && (listed || holdsKeys(name, text))) {
            addSettings(name, file, text);
        } else if (Secrets.appearIn(text)) {
            leftOut.add(name + ", which holds a key");
        } else {
            entries.add(Parcel.Entry.of(name, file));
        }
    }

    private static boolean holdsKeys(String name, String text) {
        var removed = new ArrayList<String>();
        DataFile.parse(Path.of(name), text).ifPresent(tree -> Secrets.without(tree, "", removed));
        return !removed.isEmpty();
    }

    private void addSettings(String name, Path file, String text) throws IOException {
        Optional<Map<String, Object>> tree = DataFile.parse(Path.of(name), text);
        if (tree.isEmpty()) {
            leftOut.add(name + ", which is malformed and so cannot be searched for keys");
            return;
        }
        var removed = new ArrayList<String>();
        // Written anew even when clean, as a comment may hold a key.
        byte[] clean = DataFile.render(Path.of(name), Secrets.without(tree.get(), "", removed))
                // Hooks and the like are named by their place in the home.
                .replace(context.host().home() + "/.", context.vault().home() + "/.")
                .getBytes(UTF_8);
        removed.forEach(key -> leftOut.add(key + " in " + name + ", which looks like a key"));
        entries.add(new Parcel.Entry(name, Disk.mode(file) & 0777, () -> new ByteArrayInputStream(clean)));
    }
}
