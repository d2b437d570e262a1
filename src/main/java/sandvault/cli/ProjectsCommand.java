package sandvault.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.session.VaultContext;
import sandvault.snapshot.MovedProjects;
import sandvault.vault.Project;

record ProjectsCommand(Invocation invocation) {
    int run() {
        VaultContext context = invocation.context();
        Optional<String> onlyVault = invocation
                .line()
                .vault(context.host())
                .filter(VaultChoice::typed)
                .map(VaultChoice::name);
        var table = new Table("PROJECT", "VAULT", "STATE");
        var objects = new ArrayList<Object>();
        for (Project project : context.vault().scope().allProjects().stream()
                .sorted(Comparator.comparing(Project::path))
                .toList()) {
            if (onlyVault.isPresent() && !onlyVault.get().equals(project.vault().text())) {
                continue;
            }
            Optional<Path> place = project.isInPlace() ? Optional.empty() : newPlace(project);
            String state = project.isInPlace()
                    ? "ready"
                    : place.isPresent() ? "moved" : Files.exists(project.path()) ? "replaced" : "gone";
            table.add(
                    project.path(),
                    project.vault(),
                    state + place.map(path -> " to " + path).orElse(""));
            var object = Json.object(
                    "path", project.path().toString(), "vault", project.vault().text(), "state", state);
            place.ifPresent(path -> object.put("moved_to", path.toString()));
            objects.add(object);
        }
        invocation.report(
                () -> objects.isEmpty() ? "There are no projects. `sv init` makes one.\n" : table.toString(),
                () -> objects);
        return 0;
    }

    /** Looks around the current folder, and near the old place. */
    private Optional<Path> newPlace(Project project) {
        FileId id = project.share().id();
        Path real = Disk.real(project.path());
        if (!real.equals(project.path()) && Files.isDirectory(real)) {
            return Optional.of(real);
        }
        return MovedProjects.around(invocation.context().host().workingFolder(), id)
                .or(() -> MovedProjects.below(List.of(Disk.parent(project.path())), id));
    }
}
