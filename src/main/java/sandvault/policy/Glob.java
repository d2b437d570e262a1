package sandvault.policy;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for paths, as in .gitignore. One with no slash matches a name at any depth, and any other a path from the top of
 * the folder that is searched. One that begins with a slash also matches an absolute path.
 */
public final class Glob {
    private static final String SPECIAL = "*?[]\\";

    private final String text;
    private final boolean onlyFolders;
    private final boolean isPath;
    private final boolean mayBeAbsolute;
    private final String body;
    /** The plain start and end of the last name, which rule out nearly every file without a regular expression. */
    private final String nameStart;

    private final String nameEnd;
    private @Nullable Pattern compiled;

    public Glob(String text) {
        this.text = text;
        onlyFolders = text.endsWith("/");
        String bare = onlyFolders ? text.substring(0, text.length() - 1) : text;
        isPath = bare.contains("/");
        // /*.db must not be taken for a pattern from the root.
        mayBeAbsolute = bare.length() > 1 && bare.startsWith("/") && SPECIAL.indexOf(bare.charAt(1)) < 0;
        body = bare.startsWith("/") ? bare.substring(1) : bare.startsWith("./") ? bare.substring(2) : bare;
        String name = body.substring(body.lastIndexOf('/') + 1);
        nameStart = plainStart(name);
        nameEnd = new StringBuilder(plainStart(new StringBuilder(name).reverse().toString()))
                .reverse()
                .toString();
    }

    /** What is wrong with the pattern, as the end of a sentence about it. */
    public Optional<String> fault() {
        List<String> names = List.of(body.split("/", -1));
        if (text.isEmpty() || body.equals(".git")) {
            return Optional.of(text.isEmpty() ? "is empty" : "is never hidden, as git would not work");
        }
        if (body.isEmpty() || body.equals(".") || matchesEverythingIn(Path.of("/"))) {
            return Optional.of("matches everything. Name the files, as in \"*.pem\" or \"config/keys/\"");
        }
        if (text.startsWith("!")) {
            return Optional.of("begins with !. Put exceptions in show");
        }
        return names.contains("..") || names.contains(".") || names.contains("")
                ? Optional.of("has a part that is empty, . or ..")
                : Optional.empty();
    }

    /** A quick test by an entry's name alone, in which characters outside ASCII may be spelled in any way. */
    public boolean mayMatch(String name) {
        return name.startsWith(nameStart) && name.endsWith(nameEnd);
    }

    /** For a path below the top. */
    public boolean matches(Path top, Path path, boolean isFolder) {
        if (onlyFolders && !isFolder) {
            return false;
        }
        return isPath
                ? matches(top.relativize(path).toString())
                        || (mayBeAbsolute && matches(path.toString().substring(1)))
                : matches(String.valueOf(path.getFileName()));
    }

    /** Whether it matches the folder itself, or whatever name that could hold. */
    public boolean matchesEverythingIn(Path top) {
        for (Path above = top; mayBeAbsolute && above != null && above.getNameCount() > 1; above = above.getParent()) {
            if (matches(above.toString().substring(1))) {
                return true;
            }
        }
        return mayMatch("x") && matches(top, top.resolve("x"), true) && matches(top, top.resolve("Any.name-2"), true);
    }

    /** The folder that the pattern spells out before any wildcard, from the top and, if it may be absolute, from the root. */
    public List<Path> plainFolders(Path top) {
        String folder = plainFolder();
        if (folder.isEmpty()) {
            return List.of();
        }
        return mayBeAbsolute ? List.of(top.resolve(folder), Path.of("/", folder)) : List.of(top.resolve(folder));
    }

    /** The pattern with that absolute path in the place of its plain folder. */
    public Glob movedTo(Path folder) {
        return new Glob(escaped(folder) + "/" + body.substring(plainFolder().length()) + (onlyFolders ? "/" : ""));
    }

    /** A pattern that matches only that path. */
    public static String escaped(Path path) {
        var pattern = new StringBuilder();
        path.toString()
                .chars()
                .forEach(c -> pattern.append(SPECIAL.indexOf(c) < 0 ? "" : "\\").append((char) c));
        return pattern.toString();
    }

    /** Whether the pattern spells out a folder of that name on the way to what it matches. */
    public boolean leadsThrough(String name) {
        return ("/" + body).contains("/" + name + "/");
    }

    @Override
    public String toString() {
        return text;
    }

    private boolean matches(String path) {
        if (compiled == null) {
            compiled = Pattern.compile(regex(body), Pattern.DOTALL);
        }
        return compiled.matcher(path).matches();
    }

    /** With its last slash. */
    private String plainFolder() {
        int end = 0;
        while (end < body.length() && SPECIAL.indexOf(body.charAt(end)) < 0) {
            end++;
        }
        return body.substring(0, body.lastIndexOf('/', end) + 1);
    }

    private static String plainStart(String name) {
        int end = 0;
        while (end < name.length() && name.charAt(end) < 128 && SPECIAL.indexOf(name.charAt(end)) < 0) {
            end++;
        }
        return name.substring(0, end);
    }

    private static String regex(String glob) {
        var regex = new StringBuilder();
        for (int i = 0; i < glob.length(); i++) {
            char c = glob.charAt(i);
            int closing = c == '[' ? glob.indexOf(']', i + 2) : -1;
            if (glob.startsWith("**/", i) && (i == 0 || glob.charAt(i - 1) == '/')) {
                regex.append("(?:.*/)?");
                i += 2;
            } else if (c == '*' || c == '?') {
                regex.append(c == '*' ? "[^/]*" : "[^/]");
            } else if (closing > 0) {
                regex.append(characterClass(glob.substring(i + 1, closing)));
                i = closing;
            } else {
                i += c == '\\' && i + 1 < glob.length() ? 1 : 0;
                regex.append(literal(glob.charAt(i)));
            }
        }
        return regex.toString();
    }

    private static String characterClass(String members) {
        boolean negated = members.length() > 1 && (members.startsWith("!") || members.startsWith("^"));
        var regex = new StringBuilder(negated ? "[^/" : "[");
        for (int i = negated ? 1 : 0; i < members.length(); i++) {
            regex.append(literal(members.charAt(i)));
            if (i + 2 < members.length()
                    && members.charAt(i + 1) == '-'
                    && members.charAt(i) <= members.charAt(i + 2)) {
                regex.append('-').append(literal(members.charAt(i + 2)));
                i += 2;
            }
        }
        return regex + "]";
    }

    private static String literal(char c) {
        return c < 128 && !Character.isLetterOrDigit(c) ? "\\" + c : String.valueOf(c);
    }
}
