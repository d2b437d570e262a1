package sandvault.repository;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Disk;

/** Guesses which files a shell command or a script names. It expands nothing, so it finds only what is spelled out. */
final class ShellWords {
    private static final int MAX_WORD = 1024;
    private static final Pattern BARE = Pattern.compile("[^\\s\"'`=;|&(){}<>!\\x00]+");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"\\n\\x00]+)\"|'([^'\\n\\x00]+)'");
    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*#(?!!).*");
    private static final Pattern CD = Pattern.compile("\\b(?:cd|pushd)[ \\t]+([^;&|\\n]+)");
    private static final String COMMAND_START = "(?m)(^|[;&|{!]|\\b(?:if|elif|then|else|while|do)[ \\t])[ \\t]*";

    /** These run none of their arguments, unless a pipe or a substitution hands their output on. */
    private static final Pattern HARMLESS_COMMAND = Pattern.compile(COMMAND_START
            + "(?:echo|printf|test|\\[\\[?|grep|rm|touch|mkdir|git (?:add|clean|diff|grep|log|ls-files|rm|status))[ \\t]"
            + "(?:[^;&|\\n`()\"']++|'[^'\\n]*+'|\"[^\"\\n`(]*+\"){0,50}+(?=$|[;&]|\\|\\|)");

    private static final Pattern OUTPUT_FILE = Pattern.compile(">[ \\t]*[^\\s;&|()`$\"']+");
    private static final Pattern PROGRAM = Pattern.compile("(?:" + COMMAND_START + "|[(`])([\\w.-]+)");
    private static final Pattern VARIABLE = Pattern.compile("^\\$\\w+(?=/)");
    private static final Pattern NO_PLAIN_PATH = Pattern.compile("[$*?\\[\\\\\\s^]");

    private ShellWords() {}

    static Set<String> of(String script) {
        String text =
                HARMLESS_COMMAND.matcher(COMMENT.matcher(script).replaceAll("")).replaceAll("$1");
        text = OUTPUT_FILE.matcher(text).replaceAll("");
        var words = new LinkedHashSet<String>();
        for (Matcher bare = BARE.matcher(text); bare.find(); ) {
            words.add(bare.group());
        }
        for (Matcher quoted = QUOTED.matcher(text); quoted.find(); ) {
            words.add(quoted.group(1) != null ? quoted.group(1) : quoted.group(2));
        }
        words.removeIf(word -> word.length() > MAX_WORD);
        return words;
    }

    /** The first word of each command. */
    static Set<String> programs(String script) {
        var words = new LinkedHashSet<String>();
        for (Matcher program = PROGRAM.matcher(COMMENT.matcher(script).replaceAll("")); program.find(); ) {
            words.add(program.group(2));
        }
        return words;
    }

    /** The words among which a script names the folders that it enters. */
    static Set<String> afterCd(String script) {
        var words = new LinkedHashSet<String>();
        for (Matcher cd = CD.matcher(COMMENT.matcher(script).replaceAll("")); cd.find(); ) {
            words.addAll(of(cd.group(1)));
        }
        return words;
    }

    /**
     * Returns the missing file that a word seems to name. Unlike origin/main, such a word begins with ./ or its folder
     * exists.
     */
    static Optional<Path> missingFile(String word, Path home, Path top) {
        if (!word.contains("/")
                || word.endsWith("/")
                || NO_PLAIN_PATH
                        .matcher(VARIABLE.matcher(word).replaceFirst(""))
                        .find()) {
            return Optional.empty();
        }
        for (Path path : meanings(word, home, List.of(top))) {
            Path folder = Disk.parent(path);
            if (Files.exists(path)) {
                break;
            }
            // What is left of `${folder}/tool` could lie anywhere.
            boolean vague = folder.equals(top) && word.matches("/[^.]*");
            if (word.startsWith("./") || (Files.isDirectory(folder) && folder.getNameCount() > 0 && !vague)) {
                return Optional.of(path);
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the paths that a word may mean. As in `$(git rev-parse --show-toplevel)/x`, an expansion may stand for
     * one of the folders.
     */
    static Set<Path> meanings(String word, Path home, List<Path> folders) {
        if (word.startsWith("~/") || word.startsWith("$HOME/")) {
            return Set.of(Path.of(home + word.substring(word.indexOf('/'))));
        }
        String rest = VARIABLE.matcher(word).replaceFirst("");
        var paths = new LinkedHashSet<Path>();
        if (word.startsWith("/")) {
            paths.add(Path.of(word));
        }
        for (Path folder : folders) {
            paths.add(Path.of(folder + "/" + rest));
        }
        return paths;
    }
}
