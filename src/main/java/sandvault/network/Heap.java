package sandvault.network;

/** Keeps the supervisor small while it handles large requests. The JVM would rather grow its heap than collect what they leave behind. */
final class Heap {
    private static final long MAX_GROWTH = 12 << 20;

    private static long usedAfterCollection = 16 << 20;

    private Heap() {}

    static synchronized void collectIfGrown() {
        if (used() > usedAfterCollection + MAX_GROWTH) {
            System.gc();
            usedAfterCollection = used();
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
