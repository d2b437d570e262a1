package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.repository.Repository;
import sandvault.session.VaultContext;
import sandvault.vault.Projects;

/** What is cloned. */
sealed interface Project {
    /** Returns a value that is the same in every run for one project, and differs between projects. */
    String identity();

    String name();

    /** Where the project is published, according to the user's own configuration. */
    Optional<Address> origin();

    record Remote(Address address) implements Project {
        @Override
        public String identity() {
            return address.identity();
        }

        @Override
        public String name() {
            return address.name();
        }

        @Override
        public Optional<Address> origin() {
            return Optional.of(address);
        }
    }

    /**
     * A repository on this machine.
     *
     * @param top the top of the working tree, or a bare repository itself
     * @param store the folder of its objects and settings, which worktrees share
     * @param below the path from the top to the folder that the user named
     */
    record Local(Path top, Path store, Path below, boolean bare, Optional<Address> origin) implements Project {
        @Override
        public String identity() {
            return top.toString();
        }

        @Override
        public String name() {
            return new Address(top.toString().replace(':', '-')).name();
        }
    }

    static Project of(String given, HostTools tools) throws IOException {
        VaultContext context = tools.context();
        Path path =
                context.vault().resolveOutside(context.host().workingFolder().resolve(given));
        if (given.contains(":") && !Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (given.startsWith("file://")) {
                String text =
                        URLDecoder.decode(given.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
                // git serves such a URL from that folder.
                var _ = GitGuard.of(Path.of("/", text.replaceFirst("file://[^/]*", "")), context);
            }
            return new Remote(new Address(given));
        }
        GitGuard.refuseUntrusted(placeForGit(path, context), context.trust());
        if (Files.isRegularFile(path)) {
            // A regular file is a git bundle.
            return new Remote(new Address(path.toString()));
        }
        return given.matches("git@github\\.com/.*") && !Files.exists(path)
                ? new Remote(new Address(given))
                : local(path, tools);
    }

    /** In a project git runs only at the top of the nearest repository, which has to be one that no session could write. */
    private static Path placeForGit(Path folder, VaultContext context) {
        boolean inProject = new Projects(context.vault()).around(folder).isPresent()
                && Files.isDirectory(folder)
                && Disk.real(folder).equals(folder);
        return inProject
                ? Repository.entriesAround(folder).stream()
                        .findFirst()
                        .map(entry -> Repository.isDotGit(entry) ? Disk.parent(entry) : entry)
                        .orElse(folder)
                : folder;
    }

    static Local local(Path named, HostTools tools) throws IOException {
        Path folder = placeForGit(named, tools.context());
        GitGuard.refuseUntrusted(folder, tools.context().trust());
        if (!Files.isDirectory(folder)) {
            throw new Failure(folder + " is neither a folder nor a URL.");
        }
        HostTools.Answer answer = tools.tryGit(
                folder, "rev-parse", "--is-inside-work-tree", "--path-format=absolute", "--git-common-dir");
        if (!answer.succeeded()) {
            throw new Failure(folder + " is in no git repository that you can use (" + answer.complaint() + ").");
        }
        boolean bare = answer.output().startsWith("false");
        Path store = Path.of(answer.output().substring(answer.output().indexOf('\n') + 1));
        Path top = bare ? store : Path.of(tools.git(folder, "rev-parse", "--show-toplevel"));
        Path below = bare || !named.startsWith(top) ? Path.of("") : top.relativize(named);
        return new Local(
                top,
                store,
                below,
                bare,
                // git fetches from the first URL.
                tools.ask(top, "config", "--get-all", "remote.origin.url")
                        .flatMap(urls -> urls.lines().findFirst())
                        .map(Address::new));
    }
}
