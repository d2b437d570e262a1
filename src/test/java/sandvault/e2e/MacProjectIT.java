package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Projects on a simulated Mac, whose stand-in for Seatbelt cannot hide a file within a writable folder. */
@EndToEnd
class MacProjectIT {
    @AutoClose
    private final SimulatedMac mac = new SimulatedMac();

    private final SimulatedMacUser alice = mac.alice().install();
    private final Path all = alice.home().resolve("all");

    @Test
    void partsOfOneRepositoryAreKeptApartAndWithdrawnOneByOne() {
        alice.outside(
                        "umask 077; git init -q all && mkdir all/web all/api other && echo one | tee all/file all/api/file other/file >all/web/file && echo A=b >all/web/.env")
                .output();
        for (String folder : List.of("all/web", "all/api", "other")) {
            alice.withPassword(alice.sv("init", "--yes", folder)).assertSuccess();
        }

        alice.inside(
                        "cat file ../file; touch made; ! (cat ~alice/other/file || touch ../made || touch \"$SHARED_WORKSPACE/made\") 2>/dev/null")
                .in(all.resolve("web"))
                .run()
                .assertSuccess()
                .assertOut("one\none\n");
        assertThat(alice.sv("policy", "--json").in(all.resolve("web")).output())
                .containsIgnoringWhitespaces(
                        "\"none\",\"target\":\"" + all + "/web/.env\"", "\"none\",\"target\":\"" + all + "/api\"");
        assertThat(mac.parameters()).anyMatch(parameter -> parameter.endsWith("=" + all + "/web/.env"));
        alice.asAccount("cat other/file").in(alice.home()).run().assertPrints("one");

        alice.withPassword(alice.sv("unshare", "all/web")).assertSuccess();
        alice.inside("cat ../file && touch made")
                .in(all.resolve("api"))
                .run()
                .assertSuccess()
                .assertOut("one\n");
        alice.asAccount("touch \"$1\"", all.resolve("web/more")).run().assertStatus(1);
        alice.withPassword(alice.sv("unshare", "all/api")).assertSuccess();
        assertThat(List.of(all, all.resolve("file"), all.resolve("web/file"), all.resolve("api/file")))
                .allMatch(path -> mac.acl(path).isEmpty());
    }
}
