package sandvault.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import sandvault.os.CLibrary.Function;

/**
 * An open folder or file in a tree that a sandbox can change. Nothing done through it follows a symlink or waits for a
 * pipe. Java's own handles cannot make folders or symlinks, or tell when a file last changed.
 *
 * <p>A name has a character for each of its bytes, because it need not be UTF-8. Handles that descend from the same
 * root handle must stay on one thread.
 */
public final class Handle implements AutoCloseable {
    /**
     * A file's status, with times in nanoseconds. No program can set {@code changed}, which is the ctime.
     *
     * @param allocated the bytes that it takes on the disk, which for a sparse file are fewer than its size
     */
    public record Status(int mode, int links, long inode, long size, long allocated, long modified, long changed) {
        public boolean isFolder() {
            return (mode & 0170000) == 0040000;
        }

        public boolean isFile() {
            return (mode & 0170000) == 0100000;
        }

        public boolean isSymlink() {
            return (mode & 0170000) == 0120000;
        }
    }

    private final CLibrary library;
    private final int descriptor;

    private Handle(CLibrary library, int descriptor) {
        this.library = library;
        this.descriptor = descriptor;
    }

    /**
     * Opens a folder by an absolute path that contains no symlink. The handle can work on entries but cannot list them.
     */
    public static Handle passTo(Path folder, boolean making) throws IOException {
        CLibrary library = CLibrary.load();
        int passing = library.flags().folder() | library.flags().pass();
        Handle handle = new Handle(library, -1).open("/", passing);
        for (Path step : folder) {
            try (Handle above = handle) {
                if (making && above.status(name(step.toString())).isEmpty()) {
                    above.makeFolder(name(step.toString()), 0777);
                }
                handle = above.open(name(step.toString()), passing);
            }
        }
        return handle;
    }

    /** Loads the native bindings now, so that their first use does not have to. */
    public static void loadLibrary() {
        CLibrary.load().status(-1, "/");
    }

    public static String name(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** Decodes a name as UTF-8, for display. */
    public static String text(String name) {
        return new String(name.getBytes(ISO_8859_1), UTF_8);
    }

    /** Empty if there is no such entry. */
    public Optional<Status> status(String name) throws IOException {
        Status status = library.status(descriptor, name);
        if (status == null && library.error() != CLibrary.NO_ENTRY) {
            checked(-library.error(), name);
        }
        return Optional.ofNullable(status);
    }

    public Status status() throws IOException {
        return status("").orElseThrow(() -> new NoSuchFileException("an open file"));
    }

    /** Returns the names in sorted order. A handle can be listed only once. */
    public List<String> list() throws IOException {
        List<String> names = listUnsorted();
        Collections.sort(names);
        return names;
    }

    public List<String> listUnsorted() throws IOException {
        var names = new ArrayList<String>();
        checked(library.list(descriptor, names, null), "a folder");
        names.remove(".");
        names.remove("..");
        return names;
    }

    /** Lists a folder with the type of each entry, which most file systems give without a further call. */
    public Listing listWithTypes() throws IOException {
        var names = new ArrayList<String>();
        var types = new StringBuilder();
        checked(library.list(descriptor, names, types), "a folder");
        for (int i = types.indexOf("\0"); i >= 0; i = types.indexOf("\0", i + 1)) {
            Optional<Status> status = status(names.get(i));
            types.setCharAt(i, status.isPresent() ? Listing.typeOf(status.get()) : 0);
        }
        for (String name : List.of(".", "..")) {
            int index = names.indexOf(name);
            if (index >= 0) {
                names.remove(index);
                types.deleteCharAt(index);
            }
        }
        return new Listing(names, types.toString());
    }

    public Handle folder(String name) throws IOException {
        return open(name, library.flags().folder());
    }

    /** Refuses all but a regular file. */
    public Handle file(String name) throws IOException {
        Handle file = open(name, library.flags().noWait());
        if (!file.status().isFile()) {
            file.close();
            throw new FileSystemException(text(name), null, "it is not a regular file");
        }
        return file;
    }

    /** The first bytes of a file, with a character for each. Empty if it cannot be read. */
    public String start(String name, int bytes) {
        int flags = library.flags().noWait() | library.flags().noFollow();
        int file = library.call(CLibrary.OPENAT, descriptor, library.text(0, name), flags, 0, 0);
        if (file < 0) {
            return "";
        }
        String start = library.result(
                0, Math.max(0, library.call(CLibrary.READ, file, library.scratch.address(), bytes, 0, 0)));
        library.call(CLibrary.CLOSE, file, 0, 0, 0, 0);
        return start;
    }

    public Handle newFile(String name) throws IOException {
        return new Handle(library, checked(library.create(descriptor, name), name));
    }

    public String readSymlink(String name) throws IOException {
        return library.result(
                0,
                checked(
                        library.call(
                                CLibrary.READLINKAT,
                                descriptor,
                                library.text(0, name),
                                library.scratch.address(),
                                library.scratch.byteSize(),
                                0),
                        name));
    }

    public void makeFolder(String name, int mode) throws IOException {
        change(CLibrary.MKDIRAT, name, mode, 0);
    }

    public void makeSymlink(String name, String target) throws IOException {
        checked(
                library.call(CLibrary.SYMLINKAT, library.text(1, target), descriptor, library.text(0, name), 0, 0),
                name);
    }

    public void rename(String name, String newName) throws IOException {
        change(CLibrary.RENAMEAT, name, descriptor, library.text(1, newName));
    }

    public void remove(String name, boolean folder) throws IOException {
        change(CLibrary.UNLINKAT, name, folder ? library.flags().atFolder() : 0, 0);
    }

    public void setMode(String name, int mode) throws IOException {
        change(CLibrary.FCHMODAT, name, mode, library.flags().atNoFollow());
    }

    public void setMode(int mode) throws IOException {
        checked(library.call(CLibrary.FCHMOD, descriptor, mode, 0, 0, 0), "a new file");
    }

    public int descriptor() {
        return descriptor;
    }

    /** Reads until the array is full or the file ends, and returns the count. */
    public int fill(byte[] bytes) throws IOException {
        int done = 0;
        for (int count = 1; count > 0 && done < bytes.length; done += count) {
            int wanted = Math.min(bytes.length - done, library.results.capacity());
            count = checked(library.call(CLibrary.READ, descriptor, library.scratch.address(), wanted, 0, 0), "a file");
            library.results.get(0, bytes, done, count);
        }
        return done;
    }

    /** Makes the next read begin at the file's start. */
    public void rewind() throws IOException {
        checked(library.call(CLibrary.LSEEK, descriptor, 0, 0, 0, 0), "a file");
    }

    /** Writes the bytes from {@code from} up to {@code to} at that position of the file. */
    public void write(byte[] bytes, int from, int to, long position) throws IOException {
        for (int at = from; at < to; ) {
            int count = Math.min(to - at, library.results.capacity());
            library.results.put(0, bytes, at, count);
            at += checked(
                    library.call(
                            CLibrary.PWRITE, descriptor, library.scratch.address(), count, position + at - from, 0),
                    "a new file");
        }
    }

    public void setSize(long size) throws IOException {
        checked(library.call(CLibrary.FTRUNCATE, descriptor, size, 0, 0, 0), "a new file");
    }

    /** Tells whether every later write will update this file's timestamps. A write through a memory mapping may not. */
    public boolean timesShowLaterWrites() {
        return library.timesShowLaterWrites(descriptor);
    }

    public void force() throws IOException {
        checked(library.call(CLibrary.FSYNC, descriptor, 0, 0, 0, 0), "a new file");
    }

    /** Makes a reflink of a file in this folder. Returns false where the file system cannot. */
    public boolean makeReflink(String name, Handle original) throws IOException {
        return library.makeReflink(original.descriptor, descriptor, name);
    }

    @Override
    public void close() {
        library.call(CLibrary.CLOSE, descriptor, 0, 0, 0, 0);
    }

    private Handle open(String name, int flags) throws IOException {
        return new Handle(
                library,
                checked(
                        library.call(
                                CLibrary.OPENAT,
                                descriptor,
                                library.text(0, name),
                                flags | library.flags().noFollow(),
                                0,
                                0),
                        name));
    }

    private void change(Function function, String name, long first, long second) throws IOException {
        checked(library.call(function, descriptor, library.text(0, name), first, second, 0), name);
    }

    private static int checked(int result, String name) throws IOException {
        if (result >= 0) {
            return result;
        }
        throw switch (-result) {
            case CLibrary.NO_ENTRY -> new NoSuchFileException(text(name));
            case CLibrary.DENIED -> new AccessDeniedException(text(name));
            case CLibrary.NO_FOLDER -> new NotDirectoryException(text(name));
            default -> new FileSystemException(text(name), null, NativeFunctions.describe(-result));
        };
    }
}
