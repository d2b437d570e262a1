package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a user who has walked away is told. */
@EndToEnd
@LinuxOnly("the desktop is a D-Bus session")
class NotifyIT extends InProject {
    private static final String REPORT = "report() { echo $1 >$SV_AGENT_CHANNEL/pipe; }; ";
    private static final String COMMAND = "notify.command = ['~/bin/tell', 'one word']\n";

    private final Path events = user.home().resolve(Scratch.name());

    @BeforeEach
    void writeCommand() {
        user.write(events, "");
        user.writeProgram(user.home().resolve("bin/tell"), "test \"$*\" = 'one word' && echo noise && cat >>" + events);
        settings(COMMAND);
    }

    @Test
    void psShowsWhetherItWorksOrWaitsAndTheCommandGetsEachEvent() {
        String script = REPORT
                + "report ready; curl -s at-start.test >/dev/null; step() { until [ -e $1 ]; do sleep 0.05; done; }; echo ready; step a; report working; step b; report waiting; curl -s refused.test >/dev/null; step c; exit 3";
        try (Running session =
                sv("wreck", "--allow", "allowed.test", "--", script).start().awaitOut("ready")) {
            SessionLog log = SessionLog.latest(user).await("activity", "waiting");
            user.write(project.resolve("a"), "");
            Instant working = Instant.parse(log.await("activity", "working").field("activity_since"));
            assertThat(user.sv("ps").output()).containsPattern("working for \\d+s");
            assertThat(received()).as("the wait for a first prompt is no news").isEmpty();

            user.write(project.resolve("b"), "");

            assertThat(Instant.parse(log.await("activity", "waiting").field("activity_since")))
                    .isAfter(working);
            Await.untilAsserted(() -> assertThat(kinds()).containsExactlyInAnyOrder("waiting", "refused"));
            user.write(project.resolve("c"), "");
            session.finish().assertStatus(3).assertOut("ready\n");
            assertThat(received())
                    .allMatch(event -> event.get("session").asString().startsWith(log.id())
                            && event.get("folder").asString().equals(project.toString()));
            assertThat(received())
                    .anyMatch(event -> event.at("/hosts/0").asString("").equals("refused.test"));
            assertThat(received())
                    .filteredOn(event -> event.has("hosts"))
                    .allMatch(event -> event.get("hosts").size() == 1);
            assertThat(received().getLast().toString())
                    .contains("\"event\":\"ended\"", "\"status\":3", "3 files changed");
            assertThat(log.json().has("activity")).isFalse();
        }
    }

    @Test
    void aFloodOfEventsIsFoldedIntoFewWithoutLosingAHost() {
        String script = REPORT
                + "for i in $(seq 2000); do report working; report waiting; report \"waiting \\$(touch x) $i\"; done; "
                + "for i in 1 2 3 4 5; do curl -s \"host$i-[1-30].test\" >/dev/null; sleep 1; report working; report waiting; done; cat";

        try (Running session =
                sv("wreck", "--allow", "allowed.test", "--", script).start()) {
            Await.untilAsserted(() -> assertThat(kinds()).contains("waiting"));
            session.finish().assertSuccess();
        }

        JsonNode record = SessionLog.latest(user).json();
        long intervals = Duration.between(
                                Instant.parse(record.get("started").asString()),
                                Instant.parse(record.get("ended").asString()))
                        .toSeconds()
                / 10;
        assertThat(kinds()).filteredOn("waiting"::equals).size().isBetween(1, (int) intervals + 2);
        assertThat(kinds()).filteredOn("refused"::equals).size().isBetween(1, (int) intervals + 3);
        assertThat(received().stream()
                        .mapToInt(event -> event.path("hosts").size())
                        .sum())
                .isEqualTo(150);
    }

    @Test
    void theEndNamesATimeoutAndPointsToAWarning() {
        sv("wreck", "--timeout", "8s", "--", "touch .envrc; sleep 600").run().assertStatus(124);

        assertThat(received().getLast().get("message").asString()).contains("has reached its timeout", "has a warning");
    }

    @Test
    void eventsChoosesAmongThem() {
        settings(COMMAND + "notify.events = ['refused']");

        sv("wreck", "--allow", "allowed.test", "--", "curl -s refused.test")
                .run()
                .assertSuccess();

        assertThat(kinds()).containsExactly("refused");
    }

    @Test
    void aCommandThatASessionCouldChangeIsRefusedAndOneThatFailsIsReported() {
        Path planted = user.writeProgram(project.resolve("tell"), "cat >>" + events);
        for (String words : List.of("'" + planted + "'", "'sh', '" + planted + "'")) {
            settings("notify.command = [" + words + "]");
            agent("echo ran").run().assertRefused("notify.command", "a sandbox can change");
        }
        assertThat(received()).isEmpty();

        settings("notify.command = ['false']");
        agent("echo ran")
                .run()
                .assertSuccess()
                .assertOut("ran\n")
                .assertErrContains("notify.command ended with status 1");
        assertThat(SessionLog.latest(user).text()).contains("notify.command ended with status 1");
        user.inside("cat $SV_SETTINGS")
                .run()
                .assertSuccess()
                .lines()
                .forEach(line -> assertThat(line).doesNotContain("notify"));
    }

    /** The real notify-send on a real bus. dunst stands for the desktop, and prints what it would show. */
    @Test
    void withoutACommandTheDesktopIsToldOfADetachedEndAndNotOfAShortOne() {
        settings("");
        Path folder = project.resolve("<b>&-x");
        user.command("mkdir", folder).output();
        Path script = user.writeProgram(user.home().resolve("desktop"), """
                exec 3>"$1.display"
                Xvfb -displayfd 3 -nolisten tcp 2>/dev/null & screen=$!
                until [ -s "$1.display" ]; do sleep 0.1; done
                DISPLAY=:$(cat "$1.display") stdbuf -oL dunst -print -config /dev/null >"$1" 2>/dev/null & desktop=$!
                until dunstctl count >/dev/null 2>&1; do sleep 0.1; done
                sv shell -- true
                sv shell --detach "$2" -- sh -c 'exit 4'
                until grep -q 'has ended' "$1"; do sleep 0.1; done
                kill $desktop $screen; wait""");

        String id = user.command("dbus-run-session", script, events, folder).output();

        assertThat(user.command("grep", "-E", "^.(appname|summary|body):", events)
                        .output()
                        .lines()
                        .map(String::strip))
                .containsExactly(
                        "appname: 'SandVault'",
                        "summary: 'SandVault: shell in <b>&-x'",
                        "body: 'Session %s has ended with status 4. `sv log %s` has the details.'".formatted(id, id));
    }

    private List<JsonNode> received() {
        return user.command("cat", events)
                .output()
                .lines()
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    private List<String> kinds() {
        return received().stream().map(event -> event.get("event").asString()).toList();
    }
}
