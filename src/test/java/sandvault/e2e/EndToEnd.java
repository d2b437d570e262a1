package sandvault.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** Marks tests that run the real {@code bin/sv} on real accounts. Without root they skip; with CI=true no test may. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(EndToEnd.Lifecycle.class)
@interface EndToEnd {
    final class Lifecycle implements BeforeAllCallback, TestExecutionExceptionHandler {
        @Override
        public void beforeAll(ExtensionContext context) {
            // Classes that run side by side each get a root context of their own, so only the launcher outlives them.
            context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Cleanup.class, _ -> (AutoCloseable) Cleanup::runAll);
            try {
                assumeTrue(Command.of("id", "-u").output().equals("0"), "end-to-end tests make accounts, so need root");
            } catch (TestAbortedException skip) {
                failInCi(skip);
                throw skip;
            }
        }

        @Override
        public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
            if (thrown instanceof TestAbortedException skip) {
                failInCi(skip);
            }
            throw thrown;
        }

        private static void failInCi(TestAbortedException skip) {
            if ("true".equals(System.getenv("CI"))) {
                throw new AssertionError("with CI=true a skip fails: " + skip.getMessage(), skip);
            }
        }
    }
}
