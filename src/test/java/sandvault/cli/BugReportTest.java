package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BugReportTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cannot fetch https://me:p@ss@mirror.example/a | cannot fetch https://[removed]@mirror.example/a
            proxy http://token@proxy.example:3128 refused | proxy http://[removed]@proxy.example:3128 refused
            see https://example.com/@scope and me@example | see https://example.com/@scope and me@example
            """)
    void aPasswordInAnAddressIsRemoved(String text, String reported) {
        assertThat(BugReport.withoutPasswords(text)).isEqualTo(reported);
    }
}
