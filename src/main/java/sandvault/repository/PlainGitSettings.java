package sandvault.repository;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads settings without the cost of starting git, where that gives the same answer. */
public final class PlainGitSettings {
    private PlainGitSettings() {}

    /** The names and values of a section, in order. Empty if a file includes another, whose condition only git can judge. */
    public static Optional<List<Map.Entry<String, String>>> section(String name, List<Path> files) throws IOException {
        var found = new ArrayList<Map.Entry<String, String>>();
        for (Path file : files) {
            for (GitConfig.Setting setting :
                    GitConfig.parse(Repository.text(file).orElse(""))) {
                if (GitSettings.isInclude(setting)) {
                    return Optional.empty();
                }
                if (setting.section().equals(name) && setting.subsection().isEmpty()) {
                    found.add(Map.entry(setting.name(), setting.value()));
                }
            }
        }
        return Optional.of(found);
    }
}
