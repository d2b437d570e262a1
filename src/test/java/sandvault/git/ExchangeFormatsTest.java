package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples are as the first release with private git directories wrote them. */
class ExchangeFormatsTest {
    private static final String A = "a".repeat(40);
    private static final String B = "b".repeat(40);

    @Test
    void aStateOfFormatOneOpens(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("state"), """
                base.refs/heads/main=%1$s
                delivered.refs/heads/main=%2$s
                format=1
                head.delivered=refs/heads/main %2$s
                head.user=refs/heads/main %1$s
                index=0123456789ab
                loose=%1$s %2$s
                undo=
                """.formatted(A, B));

        assertThat(SyncState.read(file))
                .isEqualTo(new SyncState(
                        Map.of("refs/heads/main", A),
                        Map.of("refs/heads/main", B),
                        Set.of(A, B),
                        new Head("refs/heads/main", A),
                        new Head("refs/heads/main", B),
                        "0123456789ab",
                        ""));
    }

    @Test
    void aLogOfFormatOneOpens(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("log"), "format=1\n0=12\\:34\0lib\0refs/heads/new\0\0" + A + "\n");

        assertThat(new MoveLog(Optional.of(file)).read())
                .containsExactly(new MoveLog.Entry("12:34", "lib", new RefMove("refs/heads/new", "", A)));
    }

    @Test
    void anOfferKeepsOnlyWellFormedLinesUpToItsLimit() {
        var offer = new Offer(
                List.of(new Offer.Branch("refs/heads/x", A, "")),
                List.of(new Offer.Loose("stash", B)),
                Optional.of(new Offer.HeadMove(new Head("", A), new Head("refs/heads/main", ""))));
        String forged =
                "branch refs/tags/v1 %1$s \nbranch refs/heads/y --all \nbranch HEAD %1$s \nhead refs/remotes/origin/main %1$s  \n"
                        .formatted(A);

        assertThat(Offer.parse(offer.text() + forged)).isEqualTo(offer);
        assertThat(Offer.parse(IntStream.range(0, 500)
                                .mapToObj(i -> "branch refs/heads/" + i + " " + A + " \n")
                                .collect(Collectors.joining()))
                        .branches())
                .hasSize(Offer.MAX_TIPS);
    }
}
