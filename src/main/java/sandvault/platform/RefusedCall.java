package sandvault.platform;

import java.util.List;

/**
 * A system call that the seccomp filter refuses with an error of its own. It is harmless, because it would fail in any
 * case.
 */
public record RefusedCall(String claim, int error, int number, List<Long> arguments) {}
