package sandvault.root.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class IdMappedMountSetupTest {
    @Property(seed = "1", tries = 300)
    void twoIdsSwapAndEveryOtherIsItself(
            @ForAll @IntRange(max = 9) int one,
            @ForAll @IntRange(max = 9) int other,
            @ForAll @IntRange(max = 12) int id) {
        Assume.that(one != other);
        List<long[]> ranges = IdMappedMountSetup.idMap(one, other)
                .lines()
                .map(line -> Arrays.stream(line.split(" "))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();

        assertThat(ranges.stream().mapToLong(range -> range[2]).sum()).isEqualTo(0xffffffffL);
        assertThat(ranges)
                .filteredOn(range -> id >= range[0] && id < range[0] + range[2])
                .extracting(range -> range[1] + id - range[0])
                .containsExactly((long) (id == one ? other : id == other ? one : id));
    }
}
