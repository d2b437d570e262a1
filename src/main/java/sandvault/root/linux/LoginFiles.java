package sandvault.root.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Reporter;
import sandvault.os.linux.LinuxLibrary;
import sandvault.platform.linux.LinuxLayout;
import sandvault.vault.Vault;

/**
 * The files in the account's home that a login or a mail server acts on, outside any session. Root keeps them empty
 * and immutable. It works through handles, as sessions may be running in that home.
 */
record LoginFiles(Vault vault) {

    /** Returns false where the file system, or a container's root, cannot make a file immutable. */
    boolean makeImmutable(Reporter reporter) throws IOException {
        boolean all = true;
        try (Handle home = Handle.passTo(vault.home(), false)) {
            for (String name : LinuxLayout.LOGIN_FILES) {
                if (!isImmutableAndEmpty(home, name)) {
                    clearAway(home, name, reporter);
                    all &= create(home, name);
                }
            }
        }
        return all;
    }

    /** Clears the immutable flags, so that the home can be deleted. */
    void makeMutable() throws IOException {
        if (!Files.isDirectory(vault.home(), NOFOLLOW_LINKS)) {
            return;
        }
        try (Handle home = Handle.passTo(vault.home(), false)) {
            for (String name : LinuxLayout.LOGIN_FILES) {
                if (isImmutableAndEmpty(home, name)) {
                    try (Handle file = home.file(name)) {
                        new LinuxLibrary().setImmutable(file, false);
                    }
                }
            }
        }
    }

    private static boolean isImmutableAndEmpty(Handle home, String name) throws IOException {
        if (home.status(name).filter(Handle.Status::isFile).isEmpty()) {
            return false;
        }
        try (Handle file = home.file(name)) {
            return new LinuxLibrary().isImmutable(file) && file.status().size() == 0;
        }
    }

    private void clearAway(Handle home, String name, Reporter reporter) throws IOException {
        Optional<Handle.Status> found = home.status(name);
        if (found.isEmpty()) {
            return;
        }
        if (found.get().isFile() && found.get().size() == 0) {
            home.remove(name, false);
            return;
        }
        String aside = "disabled-" + System.currentTimeMillis() + name;
        home.rename(name, aside);
        reporter.notice(
                "warning: " + vault.home().resolve(name) + " was not empty, so a session may have run a program "
                        + "outside the sandbox, as the account. The file is now named " + aside + ".");
    }

    private boolean create(Handle home, String name) throws IOException {
        try (Handle file = home.newFile(name)) {
            file.setMode(0444);
            boolean immutable = new LinuxLibrary().setImmutable(file, true);
            long inode = file.status().inode();
            if (home.status(name).filter(found -> found.inode() == inode).isEmpty()) {
                new LinuxLibrary().setImmutable(file, false);
                throw new Failure("a session moved " + vault.home().resolve(name)
                        + " while it was set up. End the sessions that `sv ps` lists, and try again.");
            }
            return immutable;
        }
    }
}
