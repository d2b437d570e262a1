package sandvault.snapshot;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** What one job of a scan has found, in order. A folder that was handed to another job has a place kept in it. */
final class ScanResult {
    /** A position to go back to, when a folder turns out to be gone or closed. */
    record Mark(int entries, int unchanged, int handedOver) {}

    private record HandedOver(int position, ScanResult result) {}

    private final List<Map.Entry<String, Entry>> entries = new ArrayList<>();
    private final IntList unchanged = new IntList();
    private final List<HandedOver> handedOver = new ArrayList<>();

    void add(String path, Entry entry) {
        entries.add(Map.entry(path, entry));
    }

    /** By its number in the stored list. */
    void addUnchanged(int file) {
        unchanged.add(file);
    }

    void add(ScanResult later) {
        handedOver.add(new HandedOver(entries.size(), later));
    }

    Mark mark() {
        return new Mark(entries.size(), unchanged.size(), handedOver.size());
    }

    void goBackTo(Mark mark) {
        entries.subList(mark.entries(), entries.size()).clear();
        unchanged.truncate(mark.unchanged());
        handedOver.subList(mark.handedOver(), handedOver.size()).clear();
    }

    /** Once all jobs have ended. */
    void collect(Map<String, Entry> allEntries, BitSet allUnchanged) {
        int done = 0;
        for (HandedOver part : handedOver) {
            entries.subList(done, part.position()).forEach(one -> allEntries.put(one.getKey(), one.getValue()));
            done = part.position();
            part.result().collect(allEntries, allUnchanged);
        }
        entries.subList(done, entries.size()).forEach(one -> allEntries.put(one.getKey(), one.getValue()));
        for (int i = 0; i < unchanged.size(); i++) {
            allUnchanged.set(unchanged.get(i));
        }
    }
}
