package sandvault.config;

import java.util.Optional;
import sandvault.policy.Caps;
import sandvault.policy.Limits;

/** Reads the table [limits]. */
final class LimitSettings {
    private static final int MIN_PROCESSES = 32;
    private static final int MIN_MEMORY_MB = 64;
    private static final double MIN_CPUS = 0.1;
    private static final int MAX_CPUS = 1024;

    private LimitSettings() {}

    static Limits read(Section table) {
        table.allowing("processes", "temporary_mb", "memory_mb", "cpus");
        return new Limits(
                zeroOrAtLeast(table, "processes", MIN_PROCESSES, 1 << 22).orElse(Limits.USUAL.processes()),
                table.number("temporary_mb", 0, Integer.MAX_VALUE).orElse(Limits.USUAL.temporaryMb()),
                table.sets("processes") ? table.origin("processes") : Limits.USUAL.source(),
                table.sets("temporary_mb") ? table.origin("temporary_mb") : Limits.USUAL.source(),
                caps(table));
    }

    private static Caps caps(Section table) {
        long memory = zeroOrAtLeast(table, "memory_mb", MIN_MEMORY_MB, Integer.MAX_VALUE)
                .orElse(0L);
        double cpus = table.decimal("cpus").orElse(0.0);
        if (!(cpus == 0 || (cpus >= MIN_CPUS && cpus <= MAX_CPUS))) {
            throw table.error("cpus", "must be 0, or from " + MIN_CPUS + " to " + MAX_CPUS);
        }
        return new Caps(
                memory,
                Math.round(cpus * 100),
                memory > 0 ? table.origin("memory_mb") : "",
                cpus > 0 ? table.origin("cpus") : "");
    }

    private static Optional<Long> zeroOrAtLeast(Section table, String key, long lowest, long highest) {
        Optional<Long> number = table.number(key, 0, highest);
        if (number.isPresent() && number.get() > 0 && number.get() < lowest) {
            throw table.error(key, "must be 0, or at least " + lowest + ", which a session needs to start");
        }
        return number;
    }
}
