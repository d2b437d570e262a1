package sandvault.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings that are about folders. Those of every project are here, since a session can be given several.
 *
 * @param secrets the patterns for every project and share of the vault
 * @param copiedToTasks the patterns of the ignored files that a new task gets a copy of
 * @param tables by the folder that each {@code [projects."…"]} is named after
 */
public record FolderSettings(List<SecretPattern> secrets, List<String> copiedToTasks, Map<Path, ProjectTable> tables) {
    static final FolderSettings NONE = new FolderSettings(List.of(), List.of(), Map.of());

    /** Reads what the table [tasks] says. */
    static FolderSettings ofTasks(Section tasks) {
        List<String> patterns = tasks.allowing("copy")
                .strings(
                        "copy",
                        text -> !text.startsWith("/")
                                && !text.startsWith("~")
                                && !text.startsWith("!")
                                && Stream.of(text.split("/"))
                                        .noneMatch(name -> name.isEmpty() || name.equals("..") || name.equals(".")),
                        "a path from the top of the repository, as in \".env.test\" or \"certs/*.pem\"");
        return new FolderSettings(List.of(), patterns, Map.of());
    }

    /**
     * What only one project's table says.
     *
     * @param origin the table's file and line
     * @param with the further folders that the project's sessions get
     */
    public record ProjectTable(String origin, List<SecretPattern> secrets, List<Path> with, String withOrigin) {
        static ProjectTable read(Section table, String origin, Path project, Selection selection) {
            var with = new ArrayList<Path>();
            for (String folder : table.strings("with", text -> !text.isEmpty(), "a folder")) {
                with.add(selection.expand(folder, project));
            }
            return new ProjectTable(
                    origin, SecretPattern.read(table.section("secrets"), selection), with, table.origin("with"));
        }
    }

    /**
     * The patterns for a folder, as a session of the project gets them. What the folder's own table hides stays hidden
     * whichever project adds it, and a project's {@code show} counts only in that project.
     */
    public List<SecretPattern> secretsIn(Path folder, Optional<Path> project) {
        var patterns = new ArrayList<>(secrets);
        ProjectTable own = tables.get(folder);
        if (own != null) {
            patterns.addAll(own.secrets());
        }
        ProjectTable ofSession = project.isEmpty() || project.get().equals(folder) ? null : tables.get(project.get());
        for (SecretPattern pattern : ofSession == null ? List.<SecretPattern>of() : ofSession.secrets()) {
            if (pattern.hides()) {
                patterns.add(pattern);
            }
        }
        return patterns;
    }
}
