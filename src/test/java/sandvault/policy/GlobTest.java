package sandvault.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Programs;

class GlobTest {
    private static final Path TOP = Path.of("/home/dev/app");

    @ParameterizedTest
    @CsvSource({
        "*.db, a/b/c.db, true",
        "*.db, a.dbx, false",
        "config/keys, config/keys, true",
        "config/keys, a/config/keys, false",
        "/notes, notes, true",
        "/notes, a/notes, false",
        "./notes, notes, true",
        "**/private/*.json, a/b/private/c.json, true",
        "**/private/*.json, private/c.json, true",
        "data/, data, false",
        "/home/dev/app/a/b, a/b, true",
        "/home/dev/other/a, a, false",
        "key?, a/key1, true",
        "a.b, axb, false",
        "\\*, x, false",
        "[!a-c]x, dx, true",
        "a[, a[, true",
        "[z-a], z, true"
    })
    void aPatternMatchesFilesAsTheManualSays(String pattern, String file, boolean expected) {
        var glob = new Glob(pattern);

        assertThat(glob.fault()).isEmpty();
        assertThat(glob.matches(TOP, TOP.resolve(file), false)).isEqualTo(expected);
        assertThat(!expected || glob.mayMatch(file.substring(file.lastIndexOf('/') + 1)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "*", "**", "**/*", "/", "/*", "/**", ".", "./", "./*", "*/", "?*", "!.env", "../a", "a//b"})
    void aPatternForEverythingOrForNothingIsRefused(String pattern) {
        assertThat(new Glob(pattern).fault()).isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "/home/dev/app, true",
        "/home/dev/app/**, true",
        "/home/dev, true",
        "/home/dev/app/*.db, false",
        "/home/dev/lib/*, false"
    })
    void anAbsolutePatternMayMatchEverythingInOneFolder(String pattern, boolean expected) {
        assertThat(new Glob(pattern).matchesEverythingIn(TOP)).isEqualTo(expected);
    }

    /** git also ignores what lies below a match, as a search does. */
    @Test
    void patternsMatchWhatGitIgnores(@TempDir Path repository) throws IOException {
        var random = new Random(17);
        List<String> names = List.of("a", "b", "ab", "a.b", ".a", "ba");
        List<String> parts = List.of("a", "b", "*", "?", "a*", "*b", "*.b", "[ab]", "[!a]*", ".*", "**");
        Programs.check("git", "init", "-q", repository.toString());
        int matched = 0;
        for (int round = 0; round < 60; round++) {
            String pattern = (random.nextInt(4) == 0 ? "/" : "") + joined(parts, random);
            List<String> files = Stream.generate(() -> joined(names, random))
                    .limit(20)
                    .distinct()
                    .toList();
            Files.writeString(repository.resolve(".gitignore"), pattern + "\n");
            var command = new ArrayList<>(List.of("git", "-C", repository.toString(), "check-ignore", "--"));
            command.addAll(files);
            List<String> ignored =
                    Programs.run(Programs.builder(command)).output().lines().toList();

            assertThat(files.stream().filter(file -> hides(new Glob(pattern), TOP.resolve(file))))
                    .as(pattern)
                    .containsExactlyElementsOf(ignored);
            matched += ignored.size();
        }
        assertThat(matched).isGreaterThan(50);
    }

    private static boolean hides(Glob glob, Path file) {
        return Stream.iterate(file, path -> !path.equals(TOP), Path::getParent)
                .anyMatch(path ->
                        glob.mayMatch(path.getFileName().toString()) && glob.matches(TOP, path, !path.equals(file)));
    }

    private static String joined(List<String> words, Random random) {
        return random.ints(1 + random.nextInt(3), 0, words.size())
                .mapToObj(words::get)
                .collect(Collectors.joining("/"));
    }
}
