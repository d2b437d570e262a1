package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.TrustedPath;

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
    private final Set<String> notImported = new TreeSet<>();
    private long bytes;

    public Import(Agent agent, VaultContext context) throws IOException {
        this.context = context;
        Path home = context.host().home();
        for (Agent any : context.agents().all()) {
            any.loginFiles().forEach(login -> logins.add(Disk.real(home.resolve(login))));
        }
        for (String name : agent.imports()) {
            Optional<ImportedField> field = ImportedField.parse(name);
            if (field.isPresent()) {
                addField(name, field.get());
            } else if (Files.exists(home.resolve(name), NOFOLLOW_LINKS)) {
                gather(name, home.resolve(name), 0, Path.of("/"));
            }
        }
        listOthers(agent, home);
    }

    public List<Parcel.Entry> entries() {
        return List.copyOf(entries);
    }

    /** Each with its reason. */
    public List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    /** The other entries of the agent's own folders, from the home. */
    public List<String> notImported() {
        return List.copyOf(notImported);
    }

    private void listOthers(Agent agent, Path home) throws IOException {
        for (String login : agent.loginFiles()) {
            if (Files.exists(home.resolve(login))) {
                boolean inPart = entries.stream().anyMatch(entry -> entry.name().startsWith(login + "#"));
                notImported.add(inPart ? "the rest of " + login : login);
            }
        }
        List<Path> imported = agent.imports().stream().map(home::resolve).toList();
        for (Path folder : imported.stream().map(Disk::parent).distinct().toList()) {
            for (Path entry : folder.equals(home) || !Files.isReadable(folder) ? List.<Path>of() : Disk.list(folder)) {
                if (imported.stream().noneMatch(path -> path.startsWith(entry))) {
                    notImported.add(home.relativize(entry).toString());
                }
            }
        }
    }

    private void addField(String name, ImportedField field) throws IOException {
        Path file = context.host().home().resolve(field.file());
        if (!Files.isRegularFile(file)) {
            return;
        }
        Optional<Map<String, Object>> tree =
                context.trust().check(file).isEmpty() || !Files.isReadable(file) || Files.size(file) > MAX_BYTES
                        ? Optional.empty()
                        : DataFile.parse(file, new String(Files.readAllBytes(file), UTF_8));
        if (tree.isEmpty()) {
            leftOut.add(name + ", as that file is malformed, unreadable or where the sandbox can change it");
        } else if (!field.of(tree.get()).isEmpty()) {
            addCleaned(name, Path.of(field.file()), field.of(tree.get()), 0600);
        }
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
        addCleaned(name, Path.of(name), tree.get(), Disk.mode(file) & 0777);
    }

    /** Written anew even when clean, as a comment may hold a key. */
    private void addCleaned(String name, Path file, Map<String, Object> tree, int mode) {
        var removed = new ArrayList<String>();
        byte[] clean = withPathsInside(DataFile.render(file, Secrets.without(tree, "", removed)))
                .getBytes(UTF_8);
        removed.forEach(key -> leftOut.add(key + " in " + file + ", which looks like a key"));
        entries.add(new Parcel.Entry(name, mode, () -> new ByteArrayInputStream(clean)));
    }

    /** Hooks and the like are named by their place in the home. A toolchain or a project keeps its own path. */
    private String withPathsInside(String text) {
        Path home = context.host().home();
        String inside = text.replace(home + "/.", context.vault().home() + "/.");
        for (Share share : context.trust().shares()) {
            if (share.path().startsWith(Disk.real(home)) && share.id().isAt(share.path())) {
                Path below = Disk.real(home).relativize(share.path());
                inside = inside.replace(context.vault().home().resolve(below) + "/", home.resolve(below) + "/");
            }
        }
        return inside;
    }
}
