package sandvault.platform.linux;

import java.util.ArrayList;
import java.util.List;
import sandvault.os.Programs;

/** The system packages that the sandbox is made of. */
public final class Packages {
    private Packages() {}

    public static List<String> missing() {
        var missing = new ArrayList<String>();
        if (Programs.find("bwrap").isEmpty()) {
            missing.add("bubblewrap");
        }
        if (Programs.find("sudo").isEmpty()) {
            missing.add("sudo");
        }
        if (Programs.find("socat").isEmpty()) {
            missing.add("socat");
        }
        if (Programs.find("perl").isEmpty()) {
            missing.add("perl");
        }
        return missing;
    }
}
