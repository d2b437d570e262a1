package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackIndexesTest {
    private final Random random = new Random(16);

    @TempDir
    private Path folder;

    @Test
    void anIdIsFoundInEveryPackThatHasItThoughManyBeginAlike() throws IOException {
        var ids = new ArrayList<String>();
        for (int i = 0; i < 300; i++) {
            ids.add(i % 2 == 0 ? id() : "\377\377\377\377" + id().substring(4));
        }
        List<Path> packs = List.of(pack(ids.subList(0, 200)), pack(List.of()), pack(ids.subList(100, 299)));

        var indexes = new PackIndexes(packs);

        for (String id : ids) {
            var expected = new ArrayList<Pack.Place>();
            for (Path pack : packs) {
                if (Pack.places(pack).containsKey(id)) {
                    expected.add(Pack.places(pack).get(id));
                }
            }
            assertThat(indexes.places(id)).isEqualTo(expected);
        }
        assertThat(indexes.places(ids.get(150)))
                .containsExactly(new Pack.Place(packs.get(0), 450, 3), new Pack.Place(packs.get(2), 150, 3));
        assertThat(indexes.places(ids.getLast())).isEmpty();
    }

    @Test
    void aDamagedIndexListsNothing() throws IOException {
        String id = id();
        Path pack = pack(List.of(id));
        byte[] index = Files.readAllBytes(Pack.indexOf(pack));
        index[Pack.ID_BYTES] ^= 1;
        Files.write(Pack.indexOf(pack), index);

        assertThat(new PackIndexes(List.of(pack)).places(id)).isEmpty();
    }

    private String id() {
        byte[] id = new byte[Pack.ID_BYTES];
        random.nextBytes(id);
        return new String(id, ISO_8859_1);
    }

    private Path pack(List<String> ids) throws IOException {
        try (var pack = new Pack(Files.createDirectories(folder.resolve(Contents.PACKS)))) {
            for (String id : ids) {
                pack.add(id, new byte[3], 3);
            }
            pack.finish();
            return folder.resolve(pack.name);
        }
    }
}
