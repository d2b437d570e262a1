package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Project;
import sandvault.vault.Projects;

/** Which project a command line is about: the one around the folder that it names, or else around the current folder. */
record FolderChoice(CommandLine line, VaultContext context) {
    Optional<Project> project() {
        if (context.vault().scope().allProjects().isEmpty()
                || Grammar.command(line).has(Declaration.Trait.IGNORES_PROJECT)) {
            return Optional.empty();
        }
        Command command = Grammar.command(line);
        Host host = context.host();
        var projects = new Projects(context.vault());
        boolean startsSession = command.has(Declaration.Trait.STARTS_SESSION);
        boolean namesFolder =
                startsSession || command == Command.INIT || command == Command.UNSHARE || command == Command.CLONE;
        List<String> words = startsSession || command == Command.CLONE ? line.operands() : line.allWords();
        if (!namesFolder || words.isEmpty()) {
            return projects.around(host.workingFolder());
        }
        // For a session a tilde means the account's home.
        if (words.getFirst().equals("~") || words.getFirst().startsWith("~/")) {
            return Optional.empty();
        }
        Optional<Project> named = projects.around(host.workingFolder().resolve(words.getFirst()));
        return named.isEmpty() && command == Command.UNSHARE ? projects.around(host.workingFolder()) : named;
    }

    /** The folder that a command is about, if that lies where the clones do. */
    Optional<Path> amongClones() throws IOException {
        Path folder = context.host().workingFolder();
        if (Grammar.command(line).has(Declaration.Trait.STARTS_SESSION)
                && !line.operands().isEmpty()) {
            folder = context.vault()
                    .resolveOutside(folder.resolve(line.operands().getFirst()));
        }
        return Optional.of(folder)
                .filter(path -> path.startsWith(context.vault().clones()));
    }

    /** For a command that would otherwise answer for a session in the workspace. */
    void refuseMovedProject() {
        Optional<Project> moved = project().filter(project -> !project.isInPlace());
        if (moved.isPresent()) {
            throw new Failure(moved.get().change() + ". " + moved.get().remedy());
        }
    }
}
