package sandvault.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Failure;

/**
 * A stored list whose regular files stay in the bytes that were read, and become entries only when they are asked for.
 * Most files of a project do not change in a session, so the work on them is then a comparison and no more.
 */
final class StoredTree {
    /** Empty once the tree stands for another project than its file does. */
    private final Optional<Path> file;

    private final byte[] bytes;
    private final List<StoreFile> storeFiles;

    /** All but the files that can be omitted. */
    private final Tree skeleton;

    /** Where each of the other files begins in the bytes. A file's number is its index here. */
    private final IntList offsets;

    private final Map<String, IntList> numbersByFolder;

    private StoredTree(
            Optional<Path> file,
            byte[] bytes,
            List<StoreFile> storeFiles,
            Tree skeleton,
            IntList offsets,
            Map<String, IntList> numbersByFolder) {
        this.file = file;
        this.bytes = bytes;
        this.storeFiles = storeFiles;
        this.skeleton = skeleton;
        this.offsets = offsets;
        this.numbersByFolder = numbersByFolder;
    }

    static StoredTree empty(Path project) {
        return new StoredTree(
                Optional.empty(),
                new byte[0],
                List.of(),
                new Tree(project, Optional.empty(), Map.of()),
                new IntList(),
                Map.of());
    }

    static StoredTree read(Path file) throws IOException {
        TreeFile.Opened opened = TreeFile.open(file);
        byte[] bytes = opened.bytes().array();
        var tree = new StoredTree(
                Optional.of(file),
                bytes,
                opened.storeFiles(),
                new Tree(opened.project(), opened.linked(), new LinkedHashMap<>()),
                new IntList(),
                new HashMap<>());
        if (!opened.isCurrent()) {
            tree.skeleton.entries().putAll(opened.whole().entries());
            return tree;
        }
        var neighbours = new IntList();
        for (int i = 0, at = opened.bytes().position(); i < opened.count(); i++, at = EntryBytes.end(bytes, at)) {
            neighbours = tree.index(at, neighbours);
        }
        return tree;
    }

    static Optional<StoredTree> readIfWhole(Path file) {
        try {
            return Optional.of(read(file));
        } catch (IOException | Failure damaged) {
            return Optional.empty();
        }
    }

    /** For a project that has been moved there, or whose linked repository is another now. */
    StoredTree at(Path project, Optional<LinkedRepository> linked) {
        boolean same = project.equals(skeleton.project())
                && linked.map(LinkedRepository::words).equals(skeleton.linked().map(LinkedRepository::words));
        return new StoredTree(
                same ? file : Optional.empty(),
                bytes,
                storeFiles,
                new Tree(project, linked, skeleton.entries()),
                offsets,
                numbersByFolder);
    }

    StoredTree movedTo(Path project) {
        return at(project, skeleton.linked());
    }

    Tree skeleton() {
        return skeleton;
    }

    List<StoreFile> storeFiles() {
        return storeFiles;
    }

    /** The numbers of the files directly in a folder, by name. */
    Map<String, Integer> filesIn(String folder) {
        IntList numbers = numbersByFolder.get(folder);
        if (numbers == null) {
            return Map.of();
        }
        Map<String, Integer> files = HashMap.newHashMap(numbers.size());
        for (int i = 0; i < numbers.size(); i++) {
            files.put(
                    EntryBytes.path(bytes, offsets.get(numbers.get(i)), folder.isEmpty() ? 0 : folder.length() + 1),
                    numbers.get(i));
        }
        return files;
    }

    /** The numbers of the files at those paths. */
    BitSet numbersOf(Collection<String> paths) {
        var byFolder = new HashMap<String, Map<String, Integer>>();
        var numbers = new BitSet();
        for (String path : paths) {
            Integer number =
                    byFolder.computeIfAbsent(Tree.parent(path), this::filesIn).get(Tree.name(path));
            if (number != null) {
                numbers.set(number);
            }
        }
        return numbers;
    }

    /** Whether a file has that version, and its content is in one of the store's files with those indexes. */
    boolean hasVersion(int number, int mode, long size, long stamp, BitSet intactStoreFiles) {
        int at = offsets.get(number);
        return EntryBytes.hasVersion(bytes, at, mode, size, stamp)
                && intactStoreFiles.get(EntryBytes.storeFile(bytes, at));
    }

    Entry entry(int number) {
        return EntryBytes.entry(bytes, offsets.get(number), storeFiles);
    }

    /** Adds the entries of the files with those numbers. */
    void addTo(Map<String, Entry> entries, BitSet numbers) {
        for (int number = numbers.nextSetBit(0); number >= 0; number = numbers.nextSetBit(number + 1)) {
            entries.put(path(number), entry(number));
        }
    }

    /** The skeleton with the files at those paths, to be compared with another that has the same paths. It cannot be saved. */
    Tree listing(Collection<String> paths) {
        var entries = new LinkedHashMap<>(skeleton.entries());
        addTo(entries, numbersOf(paths));
        return skeleton.with(entries);
    }

    /** This list without the files that a later scan of it has omitted, so that the two compare. */
    Tree toCompareWith(Tree later) {
        var listed = new BitSet();
        listed.set(0, offsets.size());
        listed.andNot(later.omitted().numbers());
        var entries = new LinkedHashMap<>(skeleton.entries());
        addTo(entries, listed);
        return new Tree(skeleton.project(), skeleton.linked(), entries, later.omitted());
    }

    /** This list's file, if a later scan of it has found all as it was. */
    Optional<Path> fileIfSameAs(Tree later) {
        return file.filter(_ -> !later.entries().isEmpty() && later.isSameAs(toCompareWith(later)));
    }

    /** The paths of the files that either list could omit, and that the other lacks or has with another content or mode. */
    Set<String> filesDifferingFrom(StoredTree other) {
        var paths = new HashSet<String>();
        var folders = new HashSet<>(numbersByFolder.keySet());
        folders.addAll(other.numbersByFolder.keySet());
        folders.removeIf(folder -> hasSameFilesInOrder(other, folder));
        for (String folder : folders) {
            Map<String, Integer> theirs = new HashMap<>(other.filesIn(folder));
            filesIn(folder).forEach((name, number) -> {
                Integer twin = theirs.remove(name);
                if (twin == null || !isSameFile(number, other, twin)) {
                    paths.add(Tree.child(folder, name));
                }
            });
            theirs.keySet().forEach(name -> paths.add(Tree.child(folder, name)));
        }
        return paths;
    }

    int byteCount(int number) {
        return EntryBytes.end(bytes, offsets.get(number)) - offsets.get(number);
    }

    /** Its index in {@link #storeFiles}. */
    int storeFile(int number) {
        return EntryBytes.storeFile(bytes, offsets.get(number));
    }

    /** Copies a file's bytes, but for the index of its store file, which comes last and differs from list to list. */
    ByteBuffer copy(int number, ByteBuffer target) {
        return target.put(bytes, offsets.get(number), byteCount(number) - Integer.BYTES);
    }

    /** It is given the numbers of the last file's folder, and returns those of this one's, as they are mostly the same. */
    private IntList index(int at, IntList neighbours) {
        if (!EntryBytes.canBeOmitted(bytes, at)) {
            skeleton.entries().put(EntryBytes.path(bytes, at, 0), EntryBytes.entry(bytes, at, storeFiles));
            return neighbours;
        }
        IntList numbers = neighbours.size() > 0 && EntryBytes.haveSameFolder(bytes, offsets.get(neighbours.get(0)), at)
                ? neighbours
                : numbersByFolder.computeIfAbsent(Tree.parent(EntryBytes.path(bytes, at, 0)), _ -> new IntList());
        numbers.add(offsets.size());
        offsets.add(at);
        return numbers;
    }

    private boolean hasSameFilesInOrder(StoredTree other, String folder) {
        IntList ours = numbersByFolder.get(folder);
        IntList theirs = other.numbersByFolder.get(folder);
        if (ours == null || theirs == null || ours.size() != theirs.size()) {
            return false;
        }
        for (int i = 0; i < ours.size(); i++) {
            if (!isSameFile(ours.get(i), other, theirs.get(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean isSameFile(int number, StoredTree other, int twin) {
        return EntryBytes.haveSamePathAndContent(bytes, offsets.get(number), other.bytes, other.offsets.get(twin));
    }

    private String path(int number) {
        return EntryBytes.path(bytes, offsets.get(number), 0);
    }
}
