package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.plan.SessionStep;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;

class BubblewrapPlanTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyMountInsideAShareIsCheckedAgainstItsTop(boolean readOnly) {
        var policy = new Policy(
                List.of(
                        new Rule(Path.of("/app"), Access.WRITE, "", Source.SHARE),
                        new Rule(Path.of("/app/.git"), Access.READ, "", Source.SHARE_GIT),
                        new Rule(Path.of("/app/var/a.sock"), Access.NONE, "", Source.HOST_SOCKET),
                        new Rule(Path.of("/app/tools/hooks"), Access.READ, "", Source.SHARE_GIT_INPUT)),
                true);
        assertThat(BubblewrapPlan.checks(readOnly ? policy.withSharesReadOnly() : policy))
                .containsExactly(
                        new SessionStep.RequireMount("/app", "/app/.git"),
                        new SessionStep.RequireMount("/app", "/app/tools"),
                        new SessionStep.RequireMount("/app", "/app/tools/hooks"),
                        new SessionStep.RequireMount("/app", "/app/var"));
    }
}
