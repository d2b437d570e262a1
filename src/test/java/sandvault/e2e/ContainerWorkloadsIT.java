package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What projects use Docker for, with the real Podman, in an open and in a restricted network. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class ContainerWorkloadsIT extends OnInternet {
    private static final String OPEN = "--containers";
    private static final String RESTRICTED = "--containers --allow allowed.test --reach " + ImageRegistry.PORT;

    @AutoClose
    @SuppressWarnings("unused")
    private final ImageRegistry registry = ImageRegistry.onLoopbackOf(internet.near);

    private final Path folder = user.folderIn(user.workspace());

    @BeforeAll
    static void setUpContainers() {
        user.withSudo(user.sv("build", "--containers")).assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN, RESTRICTED})
    void postgresRunsUnderItsOwnUserAndItsFilesBecomeTheHostUsers(String options) {
        String start = """
                mkdir -p data
                docker run --detach --name db --volume ./data:/data --publish 15432:5432 "$POSTGRES" >/dev/null
                sql() { docker run --rm --network host "$POSTGRES" psql -h 127.0.0.1 -p 15432 -U postgres -qAtc "$1"; }
                until sql '' 2>/dev/null; do docker exec db true; done
                """;

        run(options, start + """
                sql "create table notes as select 'kept' as note"
                docker exec db stat -c %U /data/PG_VERSION
                docker stop db
                """).assertOut("postgres\ndb\n");

        assertThat(user.outside("cat data/PG_VERSION; find . ! -user $USER")
                        .in(folder)
                        .output())
                .isEqualTo("15");
        run(options, start + "sql 'table notes'").assertOut("kept\n");
        user.command("rm", "-r", folder).output();
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN, RESTRICTED})
    void theServicesOfAComposeFileFindEachOtherByName(String options) {
        compose(options, "docker compose");
    }

    @Test
    void soTheyDoWithTheCurrentCompose() {
        Path prefix = Scratch.folderIn(Machine.CURRENT.softwareFolder()).resolve("compose");
        CondaForge.install(prefix, "docker-compose");

        compose(
                RESTRICTED,
                Command.sh("find \"$1\" -type f -name docker-compose", prefix).output());
    }

    @ParameterizedTest
    @ValueSource(strings = {"docker compose", "docker-compose"})
    void composeUpWithWaitEitherWaitsOrFails(String program) {
        user.write(folder.resolve("compose.yaml"), Scratch.resource("containers/compose.yaml"));

        Result result = run(
                OPEN,
                "if $1 up --wait database >&2; then docker ps --format '{{.Status}}'; else echo failed; fi",
                program);

        assertThat(result.out() + result.err()).containsPattern("\\(healthy\\)|failed\nsv: this machine has Compose 1");
    }

    private void compose(String options, String program) {
        user.write(folder.resolve("compose.yaml"), Scratch.resource("containers/compose.yaml"));
        user.write(
                folder.resolve("client/Dockerfile"),
                "FROM " + ImageRegistry.POSTGRES + "\nENV PGUSER=postgres\nRUN touch /" + Scratch.name() + "\n");

        Result result = run(
                options, "$1 run --rm -T client </dev/null; $1 down --volumes >&2; docker ps --all --quiet", program);

        assertThat(result.lines()).as("%s", result).endsWith("answer 42");
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN, RESTRICTED})
    void aBuildDownloadsThroughTheNetworkAndItsImageOutlastsTheSession(String options) {
        user.write(folder.resolve("note"), "copied\n");
        user.write(folder.resolve("Dockerfile"), """
                FROM %s
                COPY --chown=postgres note /
                RUN http_proxy=$https_proxy wget -q http://allowed.test/hello && rm /bin/vi
                USER postgres
                CMD cat /note /hello; stat -c %%U /note; test ! -e /bin/vi
                """.formatted(ImageRegistry.BUSYBOX));

        run(options, "docker build --no-cache --tag built .");

        run("--containers --offline", "docker run --rm built").assertOut("copied\nhello\npostgres\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN, RESTRICTED})
    void testcontainersStartsADatabaseAndReachesItsPort(String options) {
        Path test = user.write(folder.resolve("database.test.js"), Scratch.resource("containers/database.test.js"));

        Result result = run(
                options,
                "NODE_PATH=$1 $2 --test --test-reporter=tap $3",
                Testcontainers.MODULES,
                RecentNode.programs().resolve("node"),
                test);

        assertThat(result.lines()).contains("# pass 1", "# fail 0");
    }

    @Test
    void pullsGoThroughTheAllowList() {
        try (var _ = ImageRegistry.onFarSideOf(internet)) {
            String pulls = """
                    for host in allowed.test other.test; do
                        if docker pull --quiet $host:5000/busybox >/dev/null; then echo pulled; else echo refused; fi
                    done
                    """;

            run(OPEN, pulls).assertOut("pulled\npulled\n");
            run("--containers --allow allowed.test:5000", pulls)
                    .assertOut("pulled\nrefused\n")
                    .assertErrContains("the allow-list refused other.test:5000");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--privileged --network host", "--privileged --network podman"})
    void aContainerHasTheSessionsNetworkAndNoMore(String containerOptions) {
        String fetches = """
                docker run --rm $1 "$BUSYBOX" sh -c '
                    fetch() { timeout 5 wget -qO- http://$1/hello 2>/dev/null || echo refused; }
                    (unset http_proxy; fetch $0)
                    export http_proxy=$https_proxy; fetch allowed.test; fetch other.test' $2
                """;

        run(OPEN, fetches, containerOptions, Internet.FAR).assertOut("hello\nhello\nhello\n");
        run(RESTRICTED, fetches, containerOptions, Internet.FAR).assertOut("refused\nhello\nrefused\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN, RESTRICTED})
    void aContainerReachesTheSessionsLoopbackByTheUsualNames(String options) {
        run(options, """
                for name in host.docker.internal host.containers.internal; do
                    docker run --rm "$BUSYBOX" wget -qO- http://$name:5000/v2/
                done
                """).assertOut("{}{}");
    }

    @Test
    void soDoesABuildThroughTheProxy() {
        user.write(folder.resolve("Dockerfile"), """
                FROM %s
                RUN for name in host.docker.internal 10.0.2.2; do wget -qO- http://$name:5000/v2/; done >/answers
                RUN ! wget -qO- http://host.docker.internal:5001/ 2>>/answers
                """.formatted(ImageRegistry.BUSYBOX));

        Result result = run(RESTRICTED, "docker run --rm $(docker build --quiet --no-cache .) cat /answers");

        assertThat(result.out()).startsWith("{}{}").contains("403");
    }

    @Test
    void aContainersPortReachesTheHostOnlyIfTheSessionPublishesIt() {
        String serve = """
                echo served >index.html
                docker run --detach --publish 18080:80 --publish 18081:80 --volume "$PWD:/www" "$BUSYBOX" httpd -f -h /www
                until curl -fs localhost:18081; do sleep 0.1; done
                cat
                """;

        try (Running session =
                script(RESTRICTED + " --publish 18080", serve).start().awaitOut("served")) {
            internet.enter(user.command("curl", "-fs", "localhost:18080")).run().assertPrints("served");
            internet.enter(user.command("curl", "-fs", "localhost:18081")).run().assertStatus(7);
            session.finish().assertSuccess();
        }
    }

    private Result run(String options, String script, Object... arguments) {
        return script(options, script, arguments).run().assertSuccess();
    }

    private Command script(String options, String script, Object... arguments) {
        String start = "set -e; export BUSYBOX=" + ImageRegistry.BUSYBOX + " POSTGRES=" + ImageRegistry.POSTGRES + "\n";
        return inside(options, start + script, arguments).in(folder).timeout(Duration.ofMinutes(5));
    }

    /** Installed at its first use. */
    private static final class Testcontainers {
        static final Path MODULES =
                NpmPackage.install("testcontainers", "10.28.0").resolveSibling("lib/node_modules");

        private Testcontainers() {}
    }
}
