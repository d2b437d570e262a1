package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.session.VaultContext;

/** The /sv skill for the user's own Claude Code. It lies in the state folder, whose name no upgrade changes. */
public record Skill(VaultContext context) {
    private static final Map<String, Integer> FILES = Map.of("SKILL.md", 0644, "open-window", 0755);

    /** Installs the skill, unless something else already has the symlink's name. */
    public void offer() throws IOException {
        Path claude = context.host().home().resolve(".claude");
        if (!Files.isDirectory(claude)
                || context.trust().check(Disk.parent(symlink())).isEmpty()) {
            return;
        }
        boolean missing = !Files.exists(symlink(), NOFOLLOW_LINKS);
        if (missing || hasSymlink()) {
            for (var file : FILES.entrySet()) {
                Path source = Image.running().root().resolve("skill").resolve(file.getKey());
                Path copy = folder().resolve(file.getKey());
                if (!Files.exists(copy) || Files.mismatch(source, copy) >= 0) {
                    Files.createDirectories(folder());
                    Disk.replace(copy, Files.readString(source), file.getValue());
                }
            }
        }
        if (missing) {
            try {
                Files.createDirectories(Disk.parent(symlink()));
                Files.createSymbolicLink(symlink(), folder());
            } catch (FileAlreadyExistsException e) {
                // Another sv made the symlink first.
            }
        }
    }

    public void remove() throws IOException {
        if (hasSymlink()) {
            Files.delete(symlink());
        }
        Disk.deleteTree(folder());
    }

    private boolean hasSymlink() throws IOException {
        return Files.isSymbolicLink(symlink())
                && Files.readSymbolicLink(symlink()).equals(folder());
    }

    private Path symlink() {
        return context.host().home().resolve(".claude/skills/sandvault-sv");
    }

    private Path folder() {
        return context.host().stateFolder().resolve("skill");
    }
}
