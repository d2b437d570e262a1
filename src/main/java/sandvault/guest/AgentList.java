package sandvault.guest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sandvault.agent.AgentStatus;
import sandvault.config.Agent;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.session.VaultContext;

/** What {@code sv agents} prints. It is made inside, where the agents are. */
final class AgentList {
    private AgentList() {}

    static String text(List<Agent> agents, VaultContext context, boolean json) throws IOException {
        var table = new Table("AGENT", "VERSION", "SOURCE", "PROGRAM");
        var objects = new ArrayList<Map<String, @Nullable Object>>();
        for (Agent agent : agents) {
            AgentStatus status = AgentStatus.of(agent, context);
            objects.add(object(status));
            String version = status.version().orElse(status.program().isPresent() ? "unknown" : "not installed");
            table.add(
                    agent.name(),
                    version
                            + agent.version()
                                    .map(pin -> pin.equals(version) ? ", pinned" : ", pinned at " + pin)
                                    .orElse(""),
                    status.source().orElse("")
                            + status.sha256().map(digest -> " sha256:" + digest).orElse(""),
                    status.program().map(Path::toString).orElse(""));
        }
        return json ? Json.document(objects) : table.toString();
    }

    private static Map<String, @Nullable Object> object(AgentStatus status) {
        Agent agent = status.agent();
        var object = new LinkedHashMap<String, @Nullable Object>();
        object.put("name", agent.name());
        object.put("aliases", agent.aliases());
        object.put("installed", status.program().isPresent());
        object.put("version", status.version().orElse(null));
        object.put("pinned", agent.version().orElse(null));
        object.put("source", status.source().orElse(null));
        object.put("sha256", status.sha256().orElse(null));
        object.put("path", status.program().map(Path::toString).orElse(null));
        object.put("hosts", agent.hosts());
        object.put("transcripts", agent.transcripts().orElse(null));
        return object;
    }
}
