package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.plan.SessionVariables;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;

/** Inside a session, that session's policy. */
public final class OwnPolicy {
    private OwnPolicy() {}

    /** A process whose environment was cleared gets the built-in policy. */
    public static Policy read(VaultContext context) throws IOException {
        String file = context.host().variable(SessionVariables.POLICY);
        return file.isEmpty()
                ? context.platform().confinement().policy(context.vault(), context.host(), context.copy(), true)
                : PolicyText.parse(Files.readString(Path.of(file)));
    }
}
