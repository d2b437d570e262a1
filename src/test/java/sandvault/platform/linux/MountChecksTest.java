package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.plan.SessionStep;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

class MountChecksTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyMountInsideAShareIsCheckedAgainstItsTop(boolean readOnly) throws IOException {
        var policy = new Policy(
                List.of(
                        new Rule(Path.of("/app"), Access.WRITE, "", Source.SHARE),
                        new Rule(Path.of("/app/.git"), Access.READ, "", Source.SHARE_GIT),
                        new Rule(Path.of("/app/var/a.sock"), Access.NONE, "", Source.HOST_SOCKET),
                        new Rule(Path.of("/app/tools/hooks"), Access.READ, "", Source.SHARE_GIT_INPUT)),
                true);
        Vault vault = new LinuxLayout(false).vault("dev", VaultName.DEFAULT);
        assertThat(new MountChecks(readOnly ? policy.withSharesReadOnly() : policy, vault).steps())
                .containsExactly(
                        new SessionStep.RequireMount("/app", "/app/.git"),
                        new SessionStep.RequireMount("/app", "/app/tools"),
                        new SessionStep.RequireMount("/app", "/app/tools/hooks"),
                        new SessionStep.RequireMount("/app", "/app/var"));
    }
}
