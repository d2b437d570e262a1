package sandvault.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EnvFileTest {
    @Test
    void onlyTheNamesAreLeftOfAFileAsPeopleSaveIt() {
        String text = """
                \ufeffFIRST=hush\r
                # OLD=hush\r
                export SECOND = 'hush' # hush\r
                KEY="-----BEGIN
                HUSH=\\"
                HUSH2=
                "
                PEM=-----BEGIN KEY-----
                HUSH3=
                -----END KEY-----
                MIIEhush==
                Hush4=
                not a HUSH=1
                empty=
                FIRST=again
                """;

        assertThat(EnvFile.namesOnly(text)).isEqualTo("FIRST=\nSECOND=\nKEY=\nPEM=\nempty=\n");
    }

    @Test
    void noPartOfAQuotedValueIsEverShown() {
        var random = new Random(17);
        List<String> pieces = List.of(
                "HUSH", "=", "\n", "\r\n", " ", "#", "export ", "\\\\", "\\\"", "\\'", "-----BEGIN ", "-----END ");
        for (int round = 0; round < 2000; round++) {
            String quote = List.of("\"", "'", "`").get(random.nextInt(3));
            String value = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());

            assertThat(EnvFile.namesOnly("A=" + quote + value + quote + "\nB=HUSH\n"))
                    .as(value)
                    .isEqualTo("A=\nB=\n");
        }
    }
}
