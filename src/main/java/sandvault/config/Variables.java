package sandvault.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks the environment variables that the settings may give a session. */
final class Variables {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
    /** The environment variables that describe a session, and those that control the shell that starts it. */
    private static final Pattern RESERVED = Pattern.compile(
            "HOME|USER|LOGNAME|SHELL|PATH|TMPDIR|SHARED_WORKSPACE"
                    + "|INITIAL_DIR|(SV|sv)_.*|PWD|OLDPWD|SHLVL|IFS|E?UID|PPID|BASH(OPTS|PID|_.*)?|SHELLOPTS|POSIXLY_CORRECT|ZDOTDIR");

    private Variables() {}

    static List<String> names(Section section, String key) {
        List<String> names = section.strings(key);
        for (String name : names) {
            check(section, key, name);
        }
        return names;
    }

    static Optional<String> name(Section section, String key) {
        Optional<String> name = section.string(key);
        name.ifPresent(text -> check(section, key, text));
        return name;
    }

    static Map<String, String> values(Section table) {
        var values = new LinkedHashMap<String, String>();
        for (String name : table.keys()) {
            check(table, name, name);
            values.put(name, table.string(name).orElseThrow());
        }
        return Collections.unmodifiableMap(values);
    }

    /** Why no session can be given a variable of that name, as the rest of a sentence. */
    static Optional<String> fault(String name) {
        if (!NAME.matcher(name).matches()) {
            // The message leaves out the name, because it may be NAME=SECRET.
            return Optional.of("must name environment variables with letters, digits and _ alone");
        }
        return RESERVED.matcher(name).matches()
                ? Optional.of("cannot change " + name + ", which the session sets itself"
                        + (name.equals("PATH") ? ". Extend it in a dotfile in the workspace's user folder" : ""))
                : Optional.empty();
    }

    private static void check(Section section, String key, String name) {
        Optional<String> fault = fault(name);
        if (fault.isPresent()) {
            throw section.error(key, fault.get());
        }
    }
}
