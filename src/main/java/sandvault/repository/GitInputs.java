package sandvault.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Route;
import sandvault.repository.GitConfig.Setting;
import sandvault.repository.GitInput.Use;
import sandvault.vault.Host;

/** Lists what the user's git would run or read, by their own settings and by a repository's. */
public final class GitInputs {
    private static final int MAX_HOOK_BYTES = 64 << 10;
    private static final String PACKAGE_PROGRAMS = "node_modules/.bin";

    /** Data files that a hook names only to see whether they have changed, or in a message. */
    private static final Pattern PLAIN_DATA = Pattern.compile(
            "(?is).*(\\.(md|txt|json|lock|sum)|-lock\\..*)|\\.gitignore|readme|license|changelog|version");

    /** The last parts of the names of settings whose values git runs. Every alias and pager may be a command too. */
    private static final Pattern COMMANDS =
            Pattern.compile(".*(command|cmd|hook)|askpass|clean|difffilter|driver|editor"
                    + "|external|fsmonitor|gitproxy|helper|pager|path|process|program|receivepack|smudge|textconv|tunnel|update"
                    + "|uploadpack");

    private static final Set<String> DATA_FILES = Set.of(
            "blame.ignorerevsfile",
            "commit.template",
            "core.attributesfile",
            "core.excludesfile",
            "diff.orderfile",
            "gpg.ssh.allowedsignersfile",
            "gpg.ssh.revocationfile",
            "mailmap.file");

    private final Host host;
    private final GitSettings usersOwn;
    private ScriptSearch search;

    public GitInputs(Host host) throws IOException {
        this.host = host;
        usersOwn = GitSettings.ofUser(host);
        search = new ScriptSearch(host.home());
    }

    /**
     * The inputs that apply in every repository, as when {@code ~/.gitconfig} is a symlink into a shared folder of
     * dotfiles.
     */
    public List<GitInput> everywhere() throws IOException {
        var inputs = new ArrayList<GitInput>();
        add(usersOwn, Path.of("/"), inputs);
        return inputs;
    }

    public List<GitInput> of(Repository repository) throws IOException {
        GitSettings own = GitSettings.of(repository, host);
        Path top = top(repository, own);
        List<GitInput> inputs = named(repository, own, top);
        addHooks(repository.commonFolder().resolve("hooks"), top, inputs);
        addOwnFiles(repository, inputs);
        addSubmodules(repository.gitFolder(), top, inputs);
        for (Path worktree : list(repository.commonFolder().resolve("worktrees"))) {
            Path git = resolve(
                    worktree,
                    Repository.text(worktree.resolve("gitdir")).orElse("").stripTrailing());
            if (git.endsWith(".git") && (Files.exists(git) || ScriptSearch.isInInaccessibleFolder(git))) {
                inputs.add(new GitInput(Disk.parent(git), Use.WORKTREE));
            }
        }
        return inputs;
    }

    /** Lists only the configuration files and what they name, which avoids reading the index. */
    public List<GitInput> namedBySettingsOf(Repository repository) throws IOException {
        GitSettings own = GitSettings.of(repository, host);
        return named(repository, own, top(repository, own));
    }

    /** The names of the filters that a {@code .gitattributes} there could choose. */
    public Set<String> filtersOf(Repository repository) throws IOException {
        return Stream.concat(usersOwn.all().stream(), GitSettings.of(repository, host).all().stream())
                .filter(setting -> setting.section().equals("filter"))
                .map(Setting::subsection)
                .collect(Collectors.toSet());
    }

    private Path top(Repository repository, GitSettings own) {
        Path top = repository.top();
        for (Setting setting : own.all()) {
            if (setting.key().equals("core.worktree") && repository.gitFolder().equals(repository.commonFolder())) {
                search.spend(1, top);
                top = Route.of(resolve(repository.gitFolder(), setting.value())).end();
            }
        }
        return top;
    }

    private List<GitInput> named(Repository repository, GitSettings own, Path top) throws IOException {
        var inputs = new ArrayList<GitInput>();
        search = new ScriptSearch(host.home());
        for (Path folder : List.of(repository.entry(), repository.gitFolder(), repository.commonFolder())) {
            inputs.add(new GitInput(folder, Use.SETTINGS));
        }
        add(usersOwn, top, inputs);
        add(own, top, inputs);
        return inputs;
    }

    private void add(GitSettings settings, Path top, List<GitInput> inputs) throws IOException {
        for (Path file : settings.files()) {
            inputs.add(new GitInput(file, Use.SETTINGS));
        }
        for (Setting setting : settings.all()) {
            if (setting.value().isEmpty() || GitSettings.isInclude(setting)) {
                continue;
            }
            if (setting.key().equals("core.hookspath")) {
                Path hooks = resolve(top, setting.value());
                addHooks(hooks, top, inputs);
                // Husky's generated hooks lie in _, and run the ones of the same names beside it.
                if (hooks.endsWith("_")) {
                    addHooks(Disk.parent(hooks), top, inputs);
                    addProgramsThatHuskyLooksUp(Disk.parent(hooks), top, inputs);
                }
            } else if (setting.key().equals("init.templatedir")) {
                // Each new repository gets its hooks and settings from there.
                Path template = resolve(top, setting.value());
                inputs.add(new GitInput(template, Use.PROGRAM, setting.key()));
                addHooks(template.resolve("hooks"), top, inputs);
            } else if (DATA_FILES.contains(setting.key())) {
                search.spend(1, top);
                Path file = resolve(top, setting.value());
                // A relative path in the global settings would name a missing file in most repositories.
                if (!settings.equals(usersOwn) || setting.value().matches("(?s)[/~].*") || !Files.notExists(file)) {
                    inputs.add(new GitInput(file, Use.DATA, setting.key()));
                }
            } else if (isCommand(setting)) {
                addCommand(setting, settings.equals(usersOwn), top, inputs);
            }
        }
    }

    private void addCommand(Setting setting, boolean global, Path top, List<GitInput> inputs) {
        // Some of these settings hold a path and not a command, so the value may contain spaces.
        Path whole = resolve(top, setting.value());
        if (setting.value().contains("/") && Files.isRegularFile(whole)) {
            inputs.add(new GitInput(whole, Use.PROGRAM, setting.key()));
            return;
        }
        for (Path path : search.filesNamedIn(setting.value(), top, List.of())) {
            if (isOnlyLookedUpOnPath(String.valueOf(path.getFileName()), setting.value())) {
                continue;
            }
            if (!setting.section().equals("alias") || (!global && !Files.notExists(path))) {
                inputs.add(new GitInput(path, Use.PROGRAM, setting.key()));
            } else if (!Files.notExists(path)) {
                // A global alias was not written for this repository, and runs only when it is typed.
                addNamedFile(path, inputs);
            }
        }
    }

    /** Whether the name is only the command's first word and has no slash, as git-lfs is in its filter. */
    private static boolean isOnlyLookedUpOnPath(String name, String command) {
        String text = command.replaceFirst("^!", "") + " ";
        return text.startsWith(name + " ") && text.lastIndexOf(name) == 0;
    }

    private void addHooks(Path folder, Path top, List<GitInput> inputs) throws IOException {
        search.spend(1, folder);
        inputs.add(new GitInput(folder, Use.HOOKS));
        for (Path hook : list(folder)) {
            if (!Hooks.NAMES.contains(String.valueOf(hook.getFileName()))) {
                continue;
            }
            inputs.add(new GitInput(hook, Use.PROGRAM));
            List<Path> ownFolders = List.of(folder, Disk.parent(Disk.real(hook)));
            String script = start(hook);
            for (Path path : search.filesNamedIn(script, top, ownFolders)) {
                addNamedFile(path, inputs);
            }
            // Lefthook's hooks do not name the configuration files that say what they run.
            for (Path file : script.contains("lefthook") ? list(top) : List.<Path>of()) {
                if (String.valueOf(file.getFileName()).matches("\\.?lefthook(-local)?\\.\\w+")) {
                    inputs.add(new GitInput(file, Use.MENTIONED));
                }
            }
        }
    }

    private static void addNamedFile(Path file, List<GitInput> inputs) {
        if (Files.isExecutable(file)) {
            inputs.add(new GitInput(file, Use.PROGRAM));
        } else if (!PLAIN_DATA.matcher(String.valueOf(file.getFileName())).matches()) {
            inputs.add(new GitInput(file, Use.MENTIONED));
        }
    }

    /** Husky 9 puts node_modules/.bin first on the PATH, and then starts `sh`. A file there would replace a system program. */
    private void addProgramsThatHuskyLooksUp(Path husky, Path top, List<GitInput> inputs) throws IOException {
        if (!start(husky.resolve("_/h")).contains(PACKAGE_PROGRAMS)) {
            return;
        }
        var names = new TreeSet<>(Set.of("sh"));
        for (String hook : Hooks.NAMES) {
            for (String word : ShellWords.programs(start(husky.resolve(hook)))) {
                if (!word.matches("echo|printf|test|true|false|pwd|kill")
                        && Files.isRegularFile(Path.of("/usr/bin", word))) {
                    names.add(word);
                }
            }
        }
        for (String name : names) {
            inputs.add(new GitInput(top.resolve(PACKAGE_PROGRAMS).resolve(name), Use.MENTIONED));
        }
    }

    /** Adds the symlinks among the repository's own files, since any of them may lead into the working tree. */
    private static void addOwnFiles(Repository repository, List<GitInput> inputs) throws IOException {
        Path common = repository.commonFolder();
        for (Path folder : List.of(repository.gitFolder(), common, common.resolve("info"))) {
            for (Path file : list(folder)) {
                if (Files.isSymbolicLink(file)) {
                    inputs.add(new GitInput(file, Use.DATA));
                }
            }
        }
    }

    private static void addSubmodules(Path gitFolder, Path top, List<GitInput> inputs) throws IOException {
        for (Path file : list(gitFolder)) {
            if (!IndexFile.isNameOfOne(String.valueOf(file.getFileName()))
                    || !Files.isRegularFile(file)
                    || !Files.isReadable(file)) {
                continue;
            }
            if (Files.size(file) > IndexFile.MAX_BYTES) {
                throw new Failure("cannot look for submodules in " + file + ", which is over the limit of 256 MiB.");
            }
            // A damaged index can be ignored, because git itself stops at one.
            for (IndexFile.Entry gitlink :
                    IndexFile.entries(Files.readAllBytes(file), true).orElse(List.of())) {
                String path = Handle.text(gitlink.path());
                if (!path.isEmpty()) {
                    inputs.add(new GitInput(top.resolve(path), Use.SUBMODULE));
                }
            }
        }
    }

    private Path resolve(Path folder, String value) {
        return GitSettings.path(value, folder, host);
    }

    private static boolean isCommand(Setting setting) {
        return switch (setting.section()) {
            case "alias" -> setting.value().startsWith("!");
            case "pager" -> true;
            default -> COMMANDS.matcher(setting.name()).matches();
        };
    }

    private static List<Path> list(Path folder) throws IOException {
        return Files.isReadable(folder) ? Disk.list(folder) : List.of();
    }

    private static String start(Path hook) throws IOException {
        if (!Files.isRegularFile(hook) || !Files.isReadable(hook)) {
            return "";
        }
        try (var input = Files.newInputStream(hook)) {
            return new String(input.readNBytes(MAX_HOOK_BYTES), UTF_8);
        }
    }
}
