package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import sandvault.os.Disk;
import sandvault.os.Fields;
import sandvault.os.FileId;
import sandvault.session.Journal;
import sandvault.vault.Host;

/**
 * The refs that one session's commits have moved, which its undo moves back.
 *
 * @param file empty if the session has no record
 */
record MoveLog(Optional<Path> file) {
    /** In the place of a ref: the tree that the user had staged, as the value to come back to. */
    static final String INDEX = "index";

    /** In the place of a ref: the branch that HEAD was on had no commit yet. */
    static final String UNBORN = "unborn";

    private static final String FORMAT = "1";

    /**
     * @param project the id of its folder, which a move of the project keeps
     * @param repository the path from the project to the top of the repository
     */
    record Entry(String project, String repository, RefMove move) {}

    static MoveLog of(String sessionId, Host host) {
        Path file = new Journal(host).refsFile(sessionId);
        return new MoveLog(Optional.of(file).filter(_ -> !sessionId.isEmpty() && Files.isDirectory(Disk.parent(file))));
    }

    void add(Path project, Path top, List<RefMove> branches, Head from, Head to, String stagedTree) throws IOException {
        var moves = new ArrayList<>(branches);
        if (!from.target().equals(to.target())) {
            moves.add(new RefMove(Head.NAME, from.target(), to.target()));
        }
        if (from.commit().isEmpty()) {
            moves.add(new RefMove(UNBORN, from.branch(), ""));
        }
        if (!stagedTree.isEmpty()) {
            moves.add(new RefMove(INDEX, stagedTree, from.commit()));
        }
        var entries = new ArrayList<>(read());
        for (RefMove move : moves) {
            entries.add(new Entry(
                    FileId.of(project).toString(), project.relativize(top).toString(), move));
        }
        var fields = new Properties();
        fields.setProperty("format", FORMAT);
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            fields.setProperty(
                    Integer.toString(i),
                    String.join(
                            "\0",
                            entry.project(),
                            entry.repository(),
                            entry.move().ref(),
                            entry.move().from(),
                            entry.move().to()));
        }
        if (file.isPresent()) {
            Disk.replace(file.get(), Fields.text(fields, null), 0600);
        }
    }

    /** The earliest first. */
    List<Entry> read() throws IOException {
        if (file.isEmpty() || Files.notExists(file.get())) {
            return List.of();
        }
        Properties fields = Fields.read(file.get(), FORMAT, "Upgrade sv, or delete that file.");
        var entries = new ArrayList<Entry>();
        for (int i = 0; fields.containsKey(Integer.toString(i)); i++) {
            String[] words = fields.getProperty(Integer.toString(i), "").split("\0", -1);
            if (words.length == 5) {
                entries.add(new Entry(words[0], words[1], new RefMove(words[2], words[3], words[4])));
            }
        }
        return entries;
    }
}
