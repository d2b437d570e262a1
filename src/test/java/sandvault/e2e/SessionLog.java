package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code sv log --json} says of one session. */
record SessionLog(HostUser user, String id) {
    static SessionLog latest(HostUser user) {
        return new SessionLog(
                user,
                JsonMapper.shared()
                        .readTree(user.sv("log", "--json").output())
                        .get(0)
                        .get("id")
                        .asString()
                        .substring(0, 8));
    }

    /** For a command with --detach, which prints the id alone. */
    static SessionLog detach(HostUser user, Command command) {
        Result result = command.run().assertSuccess();
        assertThat(result.out()).as("%s", result).matches("[0-9a-f]{8}\n");
        return new SessionLog(user, result.out().strip());
    }

    JsonNode json() {
        return JsonMapper.shared()
                .readTree(user.sv("log", id, "--json").output())
                .get(0);
    }

    /** Empty if there is no such field. */
    String field(String name) {
        return json().path(name).asString("");
    }

    SessionLog await(String name, String value) {
        Await.untilAsserted(() -> assertThat(field(name)).as(name).isEqualTo(value));
        return this;
    }

    String text() {
        return user.sv("log", id).output();
    }

    Path tmuxSocket() {
        return Path.of("/run/sandvault", user.account(), "sessions", id + ".tmux", "s");
    }

    Command tmux(Object... words) {
        return user.command("tmux", "-S", tmuxSocket()).args(words);
    }
}
