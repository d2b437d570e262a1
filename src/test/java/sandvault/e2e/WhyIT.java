package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@EndToEnd
@LinuxOnly("its paths and layers are Linux's")
class WhyIT {
    /** Really opens the file, or lists the folder and makes something in it. */
    private static final String TRY = """
            for path; do
                if [ -d "$path" ]; then
                    if mkdir "$path/.try" && rmdir "$path/.try"; then echo write; elif ls "$path/" >/dev/null; then echo read; else echo none; fi
                elif [ -e "$path" ] && (: >>"$path"); then echo write; elif (: <"$path"); then echo read; else echo none; fi
            done 2>/dev/null
            """;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void onRandomPoliciesAndPathsItAgreesWithALiveSession(long seed) {
        var random = new Random(seed);
        try (HostUser user = HostUser.create().install()) {
            var tops = new ArrayList<>(List.of(user.workspace()));
            for (Path parent : List.of(
                    user.home(), user.home(), Machine.CURRENT.softwareFolder(), Machine.CURRENT.temporaryFolder())) {
                Path top = Scratch.folderIn(parent);
                Command.of("chown", user.name() + ":", top).output();
                tops.add(top);
            }
            var paths = new ArrayList<Path>();
            for (Path top : tops) {
                user.outside("mkdir -p .git a/.git a/b && touch f .git/f a/f a/.git/f a/b/f")
                        .in(top)
                        .output();
                Stream.of("f", ".git/f", "a/f", "a/.git/f", "a/b/f", "a/b", "a/b/../f")
                        .map(top::resolve)
                        .forEach(paths::add);
            }
            paths.addAll(Stream.of("/etc/passwd", "/etc/shadow", "/bin/sh", "/var/log/dpkg.log", "/dev/null")
                    .map(Path::of)
                    .toList());
            for (int i = 0; i < 15; i++) {
                Path link = pick(random, tops).resolve("link" + i);
                Path target = pick(random, paths);
                user.command(
                                "ln",
                                "-s",
                                random.nextBoolean() ? target : link.getParent().relativize(target),
                                link)
                        .output();
                paths.add(link);
            }
            for (Path top : tops.subList(1, tops.size())) {
                String mode = pick(random, List.of("", "-v", "--read-only", "--writable-git"));
                if (!mode.isEmpty()) {
                    user.withSudo(user.sv("share", mode, top)).assertSuccess();
                }
            }
            for (Path top : tops) {
                Command.of("chmod", pick(random, List.of("000", "400", "200", "606", "644")), top.resolve("a/f"))
                        .output();
                Command.of("chmod", pick(random, List.of("000", "500", "400", "777")), top.resolve("a/b"))
                        .output();
                Command.of("chown", pick(random, List.of("root", user.name())), top.resolve("f"))
                        .output();
            }
            Collections.shuffle(paths, random);
            List<Path> asked = paths.subList(0, 30);

            List<String> live =
                    user.inside(TRY, asked.toArray()).run().assertSuccess().lines();

            assertThat(live).contains("write", "read", "none");
            for (int i = 0; i < asked.size(); i++) {
                JsonNode answer = why(user.sv("why", "--json", asked.get(i)));
                assertThat(answer.get("access").asString()).as("%s", answer).isEqualTo(live.get(i));
            }
            String inside = user.inside(
                            "for path; do sv why \"$path\" | head -n 1; done",
                            asked.stream()
                                    .filter(path -> !path.startsWith("/var"))
                                    .limit(8)
                                    .toArray())
                    .output();
            assertThat(inside.lines().map(line -> line.replaceAll("access +", "")))
                    .hasSize(8)
                    .containsExactlyElementsOf(IntStream.range(0, asked.size())
                            .filter(i -> !asked.get(i).startsWith("/var"))
                            .limit(8)
                            .mapToObj(live::get)
                            .toList());
        }
    }

    @Test
    void itNamesTheRuleTheLayerAndTheWayToChangeIt() {
        HostUser user = HostUser.shared();

        JsonNode home = why(user.sv("why", "--json", "."));
        assertThat(home.propertyNames()).contains("path", "access", "rule", "reason");
        assertThat(home.get("path").asString()).isEqualTo(user.home().toString());
        assertThat(user.sv("why", ".").output()).contains("none", "bubblewrap", "sv share");
        assertThat(user.sv("why", "/etc/shadow").output()).contains("none", "read /etc (built in)", "Unix permissions");
        assertThat(user.sv("why", "/tmp/new").output()).contains("write", "vanishes");
        assertThat(user.sv("why", user.accountHome().resolve(".forward")).output())
                .contains("read", "mail server");
        assertThat(user.sv("-x", "why", "/var/log").output()).contains("read", "(-x)");
        assertThat(user.sv("-x", "shell", "--", "sv", "why", "/var/log").output())
                .contains("read", "(-x)");
    }

    @Test
    void aLinkInTheHiddenHomeIsHiddenAndItsTargetIsNamed() {
        HostUser user = HostUser.shared();
        Path link = user.folderIn(user.home()).resolve("link");
        user.command("ln", "-s", user.workspace(), link).output();

        assertThat(user.sv("why", link).output()).contains("none", "a symlink to " + user.workspace());
    }

    @Test
    void withNoInstallationThePolicyAloneAnswers() {
        try (HostUser newcomer = HostUser.create()) {
            assertThat(newcomer.sv("why", "/usr")
                            .run()
                            .assertSuccess()
                            .assertOneMessage("not installed")
                            .out())
                    .contains("read");
            assertThat(Machine.CURRENT.userExists(newcomer.account())).isFalse();
        }
    }

    private static JsonNode why(Command command) {
        return JsonMapper.shared().readTree(command.output());
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
