package sandvault.policy;

import java.math.BigDecimal;
import java.util.ArrayList;

/**
 * The most memory and processor time that all processes of a session may use together. 0 means no cap.
 *
 * @param cpuPercent 100 for each processor
 */
public record Caps(long memoryMb, long cpuPercent, String memorySource, String cpuSource) {
    public static final Caps NONE = new Caps(0, 0, "", "");

    public boolean areSet() {
        return memoryMb > 0 || cpuPercent > 0;
    }

    public long memoryBytes() {
        return memoryMb * 1_000_000;
    }

    /** The number of processors, as the settings give it. */
    public String cpus() {
        return BigDecimal.valueOf(cpuPercent, 2).stripTrailingZeros().toPlainString();
    }

    /** The message for a place where the caps would not hold. */
    public String refusal(String cause) {
        var settings = new ArrayList<String>();
        if (memoryMb > 0) {
            settings.add("limits.memory_mb (" + memorySource + ")");
        }
        if (cpuPercent > 0) {
            settings.add("limits.cpus (" + cpuSource + ")");
        }
        return String.join(" and ", settings) + " cannot be enforced, as " + cause
                + ". Nothing ran. A cap of 0, also in a vault's or a project's table, is no cap.";
    }
}
