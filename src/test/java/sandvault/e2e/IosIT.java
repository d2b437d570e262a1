package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bridge over real HTTP, from a session on a simulated Mac. xcrun and iosef are stand-ins. */
@EndToEnd
class IosIT {
    private static final String STATE = "/Users/alice/xcode/";
    private static final String DEVICE = "--local|--device|UDID";

    @AutoClose
    private static SimulatedMac mac;

    private static SimulatedMacUser alice;

    @BeforeAll
    static void install() {
        mac = new SimulatedMac();
        alice = mac.alice().install();
        mac.root(
                "for name in xcrun iosef open; do rm -f /usr/bin/$name; printf %s \"$1\" >/usr/bin/$name; chmod 755 /usr/bin/$name; done",
                Scratch.resource("mac/xcode.sh"));
        alice.sv("--ios", "shell", "--", "true").run().assertStatus(1).assertErrContains("runs as you", "--yes");
        alice.sv("--ios", "--yes", "shell", "--", "true").run().assertSuccess().assertOneMessage("runs as you");
    }

    @BeforeEach
    void reset() {
        alice.outside("rm -rf xcode; mkdir -p xcode/devices").output();
    }

    @Test
    void theNewestIphoneIsMadeAndDeletedAndTheExampleRuns() {
        String example = Command.of("cat", Checkout.shared().root().resolve("examples/ios/tour.sh"))
                .output();

        Result result = alice.sv(
                        "-I", "shell", "--", "sh", "-c", example + "\necho $SV_SESSION_ID; grep -c points screen.jpg")
                .run()
                .assertSuccess()
                .assertQuiet();

        assertThat(result.out())
                .contains("com.apple.Preferences: 4242", "AXButton")
                .endsWith("\n1\n");
        assertThat(calls())
                .containsSubsequence(
                        "xcrun|simctl|create|sandvault-" + result.lines().get(3) + "|type.iPhone-17-Pro|runtime.26.10",
                        "xcrun|simctl|boot|UDID",
                        "xcrun|simctl|bootstatus|UDID|-b",
                        "xcrun|simctl|spawn|UDID|launchctl|stop|com.apple.CoreSimulator.bridge",
                        "xcrun|simctl|shutdown|UDID",
                        "xcrun|simctl|delete|UDID")
                .contains("open|-a|Simulator");
        assertThat(mac.list(STATE + "devices")).isEmpty();
        assertThat(mac.exists("/Users/alice/.local/state/sandvault/simulators")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--offline", "--allow example.com"})
    void inARestrictedNetworkTheProfileOpensTheBridgesPort(String options) {
        alice.inside("""
                        port=${SV_IOS_SIMULATOR_ENDPOINT##*:}
                        sv policy --native | grep -c "localhost:${port%%/*}"
                        curl -s -o /dev/null -w '%{http_code}\\n' $SV_IOS_SIMULATOR_ENDPOINT/ready
                        """)
                .env("SANDVAULT_ARGS", "--ios " + options)
                .run()
                .assertSuccess()
                .assertOut("1\n200\n");
    }

    @Test
    void eachRouteRunsItsToolAndNoInputBecomesAnOption() {
        List<String> answers = ask("""
                get '/describe?x=-1.5&y=2&depth=3&other=1'; get '/log?last='
                post /tap '{"x":1e2,"y":-2,"name":"ignored"}'; post /tap '{"name":"--help","role":"AXButton"}'
                post /type '{"text":"-a $(b)"}'; post /swipe '{"from_x":1,"from_y":2,"to_x":3,"to_y":4.5}'
                post '/launch?format=json' '{"bundle_id":"com.a-b"}'; post /terminate '{"bundle_id":"a"}'
                post /uninstall '{"bundle_id":"a"}'; post /openurl '{"url":"my.app://a?b"}'; get /ready -H 'Accept: application/json'
                """);

        assertThat(answers)
                .allMatch(answer -> answer.endsWith(" 200"))
                .contains(
                        "a line of the log 200",
                        "OK 200",
                        "{\"ok\":true} 200",
                        "{\"ok\":true,\"exit_code\":0,\"stdout\":\"com.a-b: 4242\\n\",\"stderr\":\"\"} 200");
        assertThat(calls())
                .containsSequence(
                        "iosef|describe|" + DEVICE + "|--json|--x=-1.5|--y|2|--depth|3",
                        "xcrun|simctl|spawn|UDID|log|show|--style|compact|--last|1m",
                        "iosef|tap|" + DEVICE + "|--x|100|--y=-2",
                        "iosef|tap|" + DEVICE + "|--name=--help|--role|AXButton",
                        "iosef|type|" + DEVICE + "|--text=-a $(b)",
                        "iosef|swipe|" + DEVICE + "|--x-start|1|--y-start|2|--x-end|3|--y-end|4.5",
                        "xcrun|simctl|launch|UDID|com.a-b",
                        "xcrun|simctl|terminate|UDID|a",
                        "xcrun|simctl|uninstall|UDID|a",
                        "xcrun|simctl|openurl|UDID|my.app://a?b");
    }

    @Test
    void screenshotsAreImagesOrOnRequestPathsThatTheSessionReads() {
        assertThat(ask("""
                curl -s $B/view | tail -c 6; curl -s -o /dev/null -w ' %{content_type}\\n' $B/view_pixels
                path=$(curl -s "$B/view_pixels?format=text"); tail -c 6 "$path"; echo " ${path##*.}"
                curl -s "$B/view?format=json" | grep -c 'screenshot-view-[0-9a-f]*.jpg'
                """)).containsExactly("points image/png", "pixels png", "1");
        assertThat(mac.list("/var/sandvault/run/sandvault-alice/sessions")).isEmpty();
    }

    @Test
    void badInputIs400AndRunsNothing() {
        List<String> answers = ask("""
                get '/describe?depth=21'; get '/describe?x=--help'; get '/describe?x=10001'; get '/log?last=1d'; get '/log?last=1m%0A'
                for body in '' '[]' '{' '{"x":1}' '{"x":true,"y":1}' '{"x":"1","y":1}' '{"x":1e999,"y":1}' '{"name":""}' '{"name":"a\\n"}'; do post /tap "$body"; done
                post /type '{"text":""}'; post /type '{"text":"\\u0000"}'; post /type "{\\"text\\":\\"$(printf '\\377')\\"}"; post /swipe '{"from_x":1}'
                for id in -h 'a b' 'a\\n'; do post /launch "{\\"bundle_id\\":\\"$id\\"}"; done
                for url in FILE:///etc/hosts javascript://x -a://b plain; do post /openurl "{\\"url\\":\\"$url\\"}"; done
                head -c 3000000 /dev/zero >$TMPDIR/big; post /nowhere @$TMPDIR/big
                """);

        assertThat(answers).hasSize(26).allMatch(answer -> answer.endsWith(" 400"));
        assertThat(answers.getLast()).contains("1 MiB");
        assertThat(calls()).noneMatch(call -> call.matches("iosef.*|.*\\|(launch|openurl|log)\\|.*"));
    }

    @Test
    void otherRoutesMethodsAndSecretsAreRefused() {
        assertThat(
                        ask(
                                "get /nowhere; get /tap; post /ready; get /ready -X PUT; B=${B%/*}; get /ready; get /0123456789abcdef0123456789abcdef/ready"))
                .map(answer -> answer.substring(answer.length() - 3))
                .containsExactly("404", "404", "404", "501", "404", "404");
    }

    @Test
    void onlyABundleOfTheWorkspaceIsInstalledAndNoLinkIsFollowed() {
        alice.outside("mkdir -p Mine.app /Users/Shared/Other.app; echo host-secret >Mine.app/file")
                .output();

        List<String> answers = ask("""
                install() { post /install "{\\"app_path\\":\\"$1\\"}"; }
                mkdir -p A.app/deep B.app; echo built >A.app/deep/file; ln -s /Users/alice/Mine.app/file B.app/; ln -s /Users/alice/Mine.app C.app
                for app in $PWD/A.app $PWD/B.app $PWD/C.app $PWD/../Other.app /Users/alice/Mine.app $PWD/None.app A.app; do install $app; done
                """);

        assertThat(answers.getFirst()).isEqualTo("built 200");
        assertThat(answers.subList(1, 7))
                .allMatch(answer -> answer.endsWith(" 400") && !answer.contains("host-secret"));
    }

    @Test
    void whileItBootsAndAfterAFailedBootAllIs503() {
        mark("hang-bootstatus");
        assertThat(session("get /ready; post '/nowhere?format=json' '{'").run().lines())
                .hasSize(2)
                .allMatch(answer -> answer.contains("still booting") && answer.endsWith(" 503"));

        reset();
        mark("fail-bootstatus");
        assertThat(session("until get /ready | grep -q failed; do sleep 0.1; done; get '/view?format=json'")
                        .output())
                .contains("boot failed", "\"detail\":\"An error")
                .endsWith(" 503");
    }

    @Test
    void aToolThatFailsOrHangsIs500AndHoldsUpNoOtherRequest() {
        mark("fail-terminate");
        mark("fail-view");
        mark("hang-tap");

        assertThat(ask("""
                post '/tap?format=json' '{"x":1,"y":1}' >$TMPDIR/slow &
                post /terminate '{"bundle_id":"a"}'; get '/view?format=json'; test -s $TMPDIR/slow || echo waiting; wait; cat $TMPDIR/slow
                """))
                .satisfiesExactly(
                        failed -> assertThat(failed).isEqualTo("An error was encountered: terminate 500"),
                        view -> assertThat(view)
                                .contains("\"stderr\":\"An error")
                                .endsWith(" 500"),
                        meanwhile -> assertThat(meanwhile).isEqualTo("waiting"),
                        slow -> assertThat(slow).contains("\"exit_code\":124").endsWith(" 500"));
    }

    @ParameterizedTest
    @CsvSource({"fail---find, all of Xcode", "no-runtime, no iOS runtime", "fail-boot, could not boot"})
    void aStartThatFailsRunsNothingAndLeavesNoDevice(String fault, String message) {
        mark(fault);

        session("echo ran").run().assertRefused(message);

        assertThat(mac.list(STATE + "devices")).isEmpty();
    }

    @Test
    void aSimulatorThatACrashLeftGoesWithTheNextRunAndALiveOneStays() {
        try (Running live = session("echo ready; cat").start().awaitOut("ready")) {
            try (Running crashing = session("echo ready; cat").start().awaitOut("ready")) {
                crashing.descendants().stream()
                        .filter(process -> process.info().command().orElse("").endsWith("/java"))
                        .forEach(ProcessHandle::destroyForcibly);
                crashing.finish();
            }
            assertThat(mac.list(STATE + "devices")).hasSize(2);

            session("true").run().assertSuccess().assertOneMessage("an earlier session left");

            assertThat(mac.list(STATE + "devices")).hasSize(1);
            live.finish().assertSuccess();
        }
    }

    @Test
    void theAgentIsToldOfTheRoutes() {
        alice.inside("printf '#!/bin/sh\\necho \"$3\"\\n' >~/.local/bin/claude; chmod +x ~/.local/bin/claude")
                .output();

        assertThat(alice.sv("-i", "claude").output()).contains("$SV_IOS_SIMULATOR_ENDPOINT", "/describe");
        assertThat(alice.sv("claude").output()).doesNotContain("/describe");
    }

    @Test
    @LinuxOnly("a Mac has the simulator")
    void linuxRefusesInOneLine() {
        assertThat(HostUser.shared()
                        .sv("--ios", "shell")
                        .run()
                        .assertRefused("only on macOS")
                        .err())
                .hasLineCount(1);
    }

    private static List<String> ask(String requests) {
        return session("until curl -fs $B/ready >/dev/null; do sleep 0.1; done\n" + requests)
                .run()
                .assertSuccess()
                .assertQuiet()
                .lines();
    }

    private static Command session(String script) {
        return alice.sv("--ios", "shell", "--", "bash", "-c", """
                B=$SV_IOS_SIMULATOR_ENDPOINT
                get() { curl -sS -w ' %{http_code}\\n' "$B$1" "${@:2}"; }
                post() { get "$1" --data-binary "${2-}"; }
                """ + script);
    }

    private static void mark(String name) {
        alice.command("touch", STATE + name).output();
    }

    private static List<String> calls() {
        return mac.read(STATE + "calls").replaceAll("UDID-\\d+", "UDID").lines().toList();
    }
}
