package sandvault.session;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.FileId;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Source;
import sandvault.vault.SessionDirectory;

/** What is known of one session or undo: named values, each a list of texts. It holds no argument and no variable. */
public record SessionRecord(String id, Map<Field, List<String>> fields) {
    private static final String FORMAT = "format 1";
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Map<String, Field> FIELDS = fieldsByName();

    /** The names are those of the stored format. Times are milliseconds since 1970. */
    public enum Field {
        STARTED,
        ENDED,
        VAULT,
        /** An agent's name, shell or undo. */
        COMMAND,
        /** As the session itself reports it. */
        VERSION,
        /** Where the session started. */
        FOLDER,
        CALLED_FROM,
        /** Set once there is a snapshot of it. */
        PROJECT,
        /** The {@link FileId} of that folder, which finds it after a move. */
        PROJECT_ID,
        /** For an undo, the paths that were read-only for the session that it takes back. */
        READ_ONLY,
        /** The session that this is a part of: a folder that was added to its project, or an agent that started in another. */
        PART_OF,
        TRANSPORT,
        POLICY,
        STATUS,
        /** Set if the session ended while it waited for its snapshot, or for want of one. */
        NEVER_RAN,
        REACHED,
        REFUSED,
        /** How often each of the refused hosts was asked for, in their order. */
        REFUSED_COUNTS,
        /** The pushes and the writes through GitHub's API, allowed or refused. */
        GITHUB,
        /** The project whose settings and allow-list apply, if any. */
        SETTINGS_OF,
        /** Set if it runs in tmux. */
        DETACHABLE,
        /** working or waiting, as the session last reported. */
        ACTIVITY,
        ACTIVITY_SINCE,
        /** How many processes the kernel killed under the memory cap. */
        OOM_KILLS,
        /** What sv said after the program had ended. */
        MESSAGES,
        CHANGED,
        RUNS_ON_HOST,
        /** Of the protected and watched paths, at the start. */
        FINGERPRINTS,
        /** Those of them that were different at the end. */
        REPLACED,
        /** The session that an undo takes back, and then the paths that were named. */
        UNDOES
    }

    public static SessionRecord starting(String id) {
        return new SessionRecord(id, Map.of()).with(Field.STARTED, System.currentTimeMillis());
    }

    public SessionRecord with(Field field, Object value) {
        return withAll(field, List.of(value.toString()));
    }

    public SessionRecord withAll(Field field, List<String> values) {
        var more = new EnumMap<Field, List<String>>(Field.class);
        more.putAll(fields);
        more.put(field, List.copyOf(values));
        return new SessionRecord(id, more);
    }

    public SessionRecord ended(int status) {
        return with(Field.ENDED, System.currentTimeMillis()).with(Field.STATUS, status);
    }

    public List<String> all(Field field) {
        return fields.getOrDefault(field, List.of());
    }

    public Optional<String> text(Field field) {
        return all(field).stream().findFirst();
    }

    public Optional<Long> number(Field field) {
        return text(field).filter(text -> NUMBER.matcher(text).matches()).map(Long::parseLong);
    }

    public Optional<Path> path(Field field) {
        return text(field).map(Path::of);
    }

    /** The protected or watched paths that have changed, by the end of the session or else by now. */
    public List<Path> replaced() {
        return text(Field.STATUS).isPresent()
                ? all(Field.REPLACED).stream().map(Path::of).toList()
                : new Fingerprints(all(Field.FINGERPRINTS)).changed();
    }

    /** The paths in its project that stayed read-only for the session or were hidden from it, from the project's top. */
    public List<String> readOnly() {
        List<Path> replaced = replaced();
        var fixed = new ArrayList<Path>();
        for (String text : all(Field.POLICY)) {
            Policy policy = PolicyText.parse(text);
            fixed.addAll(policy.protectedPaths());
            fixed.removeAll(replaced);
            fixed.addAll(policy.pathsFrom(Source.SECRET));
        }
        Stream<String> byPolicy = path(Field.PROJECT).stream()
                .flatMap(project -> fixed.stream()
                        .filter(path -> path.startsWith(project) || project.startsWith(path))
                        .map(path -> project.startsWith(path)
                                ? ""
                                : project.relativize(path).toString()));
        return Stream.concat(all(Field.READ_ONLY).stream(), byPolicy).distinct().toList();
    }

    /** How often each host was refused. A record without counts has each once. */
    public Map<String, Long> refusals() {
        var counts = new LinkedHashMap<String, Long>();
        Iterator<String> numbers = all(Field.REFUSED_COUNTS).iterator();
        for (String host : all(Field.REFUSED)) {
            String number = numbers.hasNext() ? numbers.next() : "";
            counts.put(host, NUMBER.matcher(number).matches() ? Long.parseLong(number) : 1);
        }
        return counts;
    }

    public SessionRecord withTraffic(List<String> reached, Map<String, Long> refusals) {
        var counts = new ArrayList<String>();
        for (long count : refusals.values()) {
            counts.add(Long.toString(count));
        }
        return withAll(Field.REACHED, reached)
                .withAll(Field.REFUSED, List.copyOf(refusals.keySet()))
                .withAll(Field.REFUSED_COUNTS, counts);
    }

    public boolean isDetachable() {
        return !all(Field.DETACHABLE).isEmpty();
    }

    public Optional<FileId> projectId() {
        return text(Field.PROJECT_ID)
                .filter(text -> text.matches("-?\\d{1,19}:-?\\d{1,19}"))
                .map(FileId::parse);
    }

    /** For a project that is now in that place. */
    public SessionRecord movedTo(Path project) {
        return withAll(Field.READ_ONLY, readOnly()).with(Field.PROJECT, project);
    }

    /** With the id of the project's folder, or with none if that is gone. */
    public SessionRecord withProjectId(Optional<FileId> folder) {
        return withAll(Field.PROJECT_ID, folder.map(FileId::toString).stream().toList());
    }

    public boolean isUndo() {
        return !all(Field.UNDOES).isEmpty();
    }

    public boolean neverRan() {
        return !all(Field.NEVER_RAN).isEmpty();
    }

    /** The id of the session that this is the record of, or a part of. */
    public String sessionId() {
        return text(Field.PART_OF).orElse(id);
    }

    /** The short id under which its processes run. */
    public String runningId() {
        return SessionDirectory.shortId(sessionId());
    }

    /** Whether it started in that project, or has a snapshot that holds it. */
    public boolean isIn(Path project) {
        return path(Field.FOLDER).filter(folder -> folder.startsWith(project)).isPresent()
                || path(Field.PROJECT).filter(project::startsWith).isPresent();
    }

    public String shortId() {
        return SessionDirectory.shortId(id);
    }

    /** A line for each value, after that of the format. */
    String text() {
        var text = new StringBuilder(FORMAT).append('\n');
        for (var field : fields.entrySet()) {
            for (String value : field.getValue()) {
                text.append(field.getKey().name())
                        .append(' ')
                        .append(value.replace("%", "%25").replace("\n", "%0A"))
                        .append('\n');
            }
        }
        return text.toString();
    }

    /** Empty for another format. A field that is not known is passed over. */
    static Optional<SessionRecord> parse(String id, String text) {
        var fields = new EnumMap<Field, List<String>>(Field.class);
        for (String line : text.split("\n", -1)) {
            int space = line.indexOf(' ');
            Field field = space < 0 ? null : FIELDS.get(line.substring(0, space));
            if (field != null) {
                fields.computeIfAbsent(field, _ -> new ArrayList<>())
                        .add(line.substring(space + 1).replace("%0A", "\n").replace("%25", "%"));
            }
        }
        return text.startsWith(FORMAT + "\n") && fields.containsKey(Field.STARTED)
                ? Optional.of(new SessionRecord(id, fields))
                : Optional.empty();
    }

    private static Map<String, Field> fieldsByName() {
        var fields = new HashMap<String, Field>();
        for (Field field : Field.values()) {
            fields.put(field.name(), field);
        }
        return fields;
    }
}
