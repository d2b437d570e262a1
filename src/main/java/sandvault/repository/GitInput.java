package sandvault.repository;

import java.nio.file.Path;

/**
 * A path that git would run or read. It need not exist, and may lead through symlinks.
 *
 * @param setting the name of the git setting that refers to it, or empty
 */
public record GitInput(Path path, Use use, String setting) {
    public enum Use {
        /** A repository's own folder, or a file of settings. */
        SETTINGS,
        /** A folder in which a file of the right name is a hook. */
        HOOKS,
        /** A hook, or a program that a hook or a setting names. */
        PROGRAM,
        /** A file that a setting names, such as a template for commit messages. */
        DATA,
        /** A file that a hook's text names, and that is no program. */
        MENTIONED,
        /** The folder of a submodule. `git status` enters any repository that it finds there. */
        SUBMODULE,
        /** The top of a linked worktree. */
        WORKTREE
    }

    GitInput(Path path, Use use) {
        this(path, use, "");
    }
}
