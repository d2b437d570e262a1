package sandvault.config;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;

/** What {@code @NAME} stands for in an allow-list. The file is read when it is first needed. */
public final class Presets {
    private static final String REDIRECTS = "redirects";

    /** The hosts of one preset. A preset completes another if the other's downloads are redirected to its hosts. */
    private record Preset(List<String> hosts, Optional<String> completes) {
        boolean has(Destination destination) {
            return hosts.stream()
                    .flatMap(host -> HostPattern.parse(host).stream())
                    .anyMatch(pattern -> pattern.matches(destination));
        }
    }

    private final Image image;
    private final Map<String, Preset> byName = new LinkedHashMap<>();

    public Presets(Image image) {
        this.image = image;
    }

    /** The presets' names, each with its leading @. */
    public List<String> names() {
        return List.copyOf(all().keySet());
    }

    Optional<List<String>> hosts(String name) {
        return Optional.ofNullable(all().get(name)).map(Preset::hosts);
    }

    /**
     * Returns the preset to suggest when a destination is refused. One that completes a preset in force is preferred.
     */
    public Optional<String> toOffer(Destination destination, Network network) {
        List<Map.Entry<String, Preset>> having = all().entrySet().stream()
                .filter(one -> one.getValue().has(destination))
                .toList();
        return having.stream()
                .filter(one -> one.getValue()
                        .completes()
                        .filter(other -> isInForce(other, network))
                        .isPresent())
                .findFirst()
                .or(() -> having.stream().findFirst())
                .map(Map.Entry::getKey);
    }

    static String reason(String name) {
        return "the preset " + name;
    }

    private static boolean isInForce(String name, Network network) {
        return network.listed().stream().anyMatch(grant -> grant.reason().equals(reason(name)));
    }

    private synchronized Map<String, Preset> all() {
        if (byName.isEmpty()) {
            try {
                Section file = TomlFile.read(image.network("presets.toml"));
                for (String name : file.keys()) {
                    if (!name.equals(REDIRECTS)) {
                        byName.put("@" + name, new Preset(file.strings(name), Optional.empty()));
                    }
                }
                for (String name : file.section(REDIRECTS).keys()) {
                    Section table = file.section(REDIRECTS).section(name);
                    byName.put("@" + name, new Preset(table.strings("hosts"), table.string("completes")));
                }
            } catch (IOException e) {
                throw Failure.of(e);
            }
        }
        return byName;
    }
}
