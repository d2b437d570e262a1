package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Handle;

/** Finds the logins that lie in the account's home, where every session can read them. */
public final class Logins {
    /** Claude Code's file also grows with each project. */
    private static final int MAX_BYTES = 16 << 20;

    private static final List<Place> OF_TOOLS = List.of(
            new Place("gh", ".config/gh/hosts.yml"),
            new Place("git", ".git-credentials"),
            new Place("git", ".config/git/credentials"),
            new Place("git or curl", ".netrc"));

    /**
     * Where a program may keep a login.
     *
     * @param entry FILE or FILE#FIELD, from the home
     */
    public record Place(String program, String entry) {
        public String file() {
            return Agent.fileOf(entry);
        }
    }

    private Logins() {}

    public static List<Place> places(List<Agent> agents) {
        var places = new ArrayList<Place>();
        for (Agent agent : agents) {
            agent.logins().forEach(entry -> places.add(new Place(agent.title(), entry)));
        }
        places.addAll(OF_TOOLS);
        return places;
    }

    /** Returns the entries that hold a login. This reads what the sandbox wrote, so it runs only inside a session. */
    public static List<String> among(List<String> entries, Path home) {
        return entries.stream()
                .filter(entry -> read(Disk.real(home).resolve(Agent.fileOf(entry)))
                        .filter(text -> LoginText.holdsLogin(entry, text))
                        .isPresent())
                .toList();
    }

    /** Empty unless it is a readable regular file with no symlink on the way. */
    private static Optional<String> read(Path file) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try (Handle folder = Handle.passTo(Disk.parent(file), false);
                Handle opened = folder.file(Handle.name(String.valueOf(file.getFileName())))) {
            var bytes = new byte[(int) Math.min(opened.status().size(), MAX_BYTES)];
            return Optional.of(new String(bytes, 0, opened.fill(bytes), UTF_8));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }
}
