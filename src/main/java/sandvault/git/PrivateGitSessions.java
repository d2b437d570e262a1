package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Allowance;
import sandvault.session.InternalSession;
import sandvault.session.PrivateRepositories;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;
import sandvault.vault.Ids;
import sandvault.vault.Share;
import sandvault.vault.Shares;

/**
 * The sessions in which sv works in private git directories, since the host may run no git there. Both ends are here: the
 * host asks, and {@code guest/helper} answers.
 */
public record PrivateGitSessions(VaultContext context, Reporter reporter) {
    public static final String OFFER = "git-offer";
    public static final String FOLLOW = "git-follow";

    /** The service of {@code sv git-serve} for a private git directory. */
    public static final String UPLOAD_PACK = "private-upload-pack";

    /** Parts the answers for the repositories of one session. */
    private static final String END = "\nend\n";

    private static final String FAILED = "failed ";

    /** A repository for which that fails is left out, with a warning. */
    Map<PrivateRepository, Offer> offers(List<PrivateRepository> repositories) throws IOException {
        var requests = new LinkedHashMap<PrivateRepository, Properties>();
        repositories.forEach(repository -> requests.put(repository, fieldsOf(repository)));
        var offers = new LinkedHashMap<PrivateRepository, Offer>();
        ask(OFFER, requests).forEach((repository, answer) -> offers.put(repository, Offer.parse(answer)));
        return offers;
    }

    /** Returns the repositories that have followed, and warns of the others. */
    Set<PrivateRepository> follow(Map<PrivateRepository, Follower.Request> repositories) throws IOException {
        var requests = new LinkedHashMap<PrivateRepository, Properties>();
        repositories.forEach((repository, request) -> {
            Properties fields = fieldsOf(repository);
            fields.setProperty("alone", Boolean.toString(request.alone()));
            fields.setProperty("changed", Boolean.toString(request.userHasChanged()));
            fields.setProperty("stamp", request.stamp());
            fields.setProperty("undo", request.undo());
            fields.setProperty("handled", request.handled().text());
            fields.setProperty("hidden", String.join("\0", request.hidden()));
            fields.setProperty(
                    "user", request.user().uid() + " " + request.user().gid());
            fields.setProperty(
                    "account", request.account().uid() + " " + request.account().gid());
            requests.put(repository, fields);
        });
        return ask(FOLLOW, requests).keySet();
    }

    /** The command with which the user's git fetches from a private git directory. git appends a path, which is ignored. */
    String server(PrivateRepository repository) {
        return RemoteSetting.server(context.vault(), UPLOAD_PACK, repository.project()) + " "
                + Text.shellWord(repository.place().repository().toString()) + " "
                + Text.shellWord(repository.privateInside().toString());
    }

    /** Runs what {@link #server} names, given the words that follow the service. */
    public int serve(List<String> words, OutputStream git) throws IOException {
        Path project = Path.of(words.getFirst());
        Share share = new Shares(context.vault())
                .at(project)
                .filter(found -> found.isProject() && words.size() > 2)
                .orElseThrow(() -> new Failure(project + " is no project."));
        VaultContext inProject = context.in(Optional.of(project), List.of());
        Allowance.PrivateGit place = new PrivateRepositories(inProject).place(share, Path.of(words.get(1)));
        return InternalSession.inPrivateGit(
                        inProject,
                        List.of(place),
                        "git.sh",
                        List.of(UPLOAD_PACK, words.get(2), context.host().variable("GIT_PROTOCOL")))
                .serve(session -> PacketFilter.copy(session, git), reporter);
    }

    LargeFiles.Source largeFilesOf(PrivateRepository repository) {
        return (names, receiver) -> {
            var words =
                    new ArrayList<>(List.of("pack", repository.privateInside().toString()));
            words.addAll(names);
            InternalSession.inPrivateGit(context, List.of(repository.place()), "helper", words)
                    .receive(List.of(), stream -> Parcel.read(stream, receiver), reporter);
        };
    }

    /** Does the task for each repository in the parcel, and returns what the host is to read. This runs inside a session. */
    public String answer(String task, InputStream parcel) throws IOException {
        var answers = new StringBuilder();
        Parcel.read(parcel, (_, _, content) -> {
            var fields = new Properties();
            fields.load(new StringReader(new String(content.readAllBytes(), UTF_8)));
            var directory = new PrivateDirectory(repositoryOf(fields), context);
            try {
                if (task.equals(FOLLOW)) {
                    new Follower(directory, requestOf(fields), reporter).run();
                }
                answers.append(task.equals(OFFER) ? offerOf(directory).text() : "");
            } catch (Failure | IOException e) {
                answers.append(FAILED + Text.oneLine(Failure.textOf(e)).replaceFirst("\\.$", ""));
            }
            answers.append(END);
        });
        return answers.toString();
    }

    private static Offer offerOf(PrivateDirectory directory) throws IOException {
        directory.makeUsable();
        var contents = new Undelivered(
                directory,
                SyncState.read(directory.stateFile()),
                Refs.read(directory.git()),
                Refs.read(directory.realGit()));
        // The limit applies first, since each tip may have to be checked alone.
        Offer offer = Offer.parse(contents.all().text());
        return offer.without(new PrivateObjects(directory, contents.users()).broken(offer.tips()));
    }

    private Map<PrivateRepository, String> ask(String task, Map<PrivateRepository, Properties> requests)
            throws IOException {
        var answered = new LinkedHashMap<PrivateRepository, String>();
        if (requests.isEmpty()) {
            return answered;
        }
        var parcel = new ArrayList<Parcel.Entry>();
        for (Properties fields : requests.values()) {
            byte[] text = Fields.text(fields, null).getBytes(UTF_8);
            parcel.add(new Parcel.Entry("repository", 0, () -> new ByteArrayInputStream(text)));
        }
        List<Allowance.PrivateGit> places = requests.keySet().stream()
                .map(PrivateRepository::place)
                .distinct()
                .toList();
        Programs.Result result = InternalSession.inPrivateGit(context, places, "helper", List.of(task))
                .capture(parcel, reporter);
        var answers = new ArrayDeque<>(List.of(result.output().split(END, -1)));
        for (PrivateRepository repository : requests.keySet()) {
            String answer =
                    answers.size() > 1 ? answers.remove() : FAILED + "its session ended with status " + result.status();
            if (answer.startsWith(FAILED)) {
                reporter.notice("warning: cannot " + (task.equals(OFFER) ? "read" : "update")
                        + " the private git directory of " + repository.top() + ": "
                        + Text.abridged(answer.substring(FAILED.length()), 500)
                        + ". To start afresh, without the commits that only it has, delete "
                        + repository.place().folder());
            } else {
                answered.put(repository, answer);
            }
        }
        return answered;
    }

    private static Properties fieldsOf(PrivateRepository repository) {
        var fields = new Properties();
        Allowance.PrivateGit place = repository.place();
        fields.setProperty(
                "paths",
                Stream.of(
                                repository.project(),
                                repository.top(),
                                repository.gitFolder(),
                                repository.commonFolder(),
                                place.repository(),
                                place.folder())
                        .map(Path::toString)
                        .collect(Collectors.joining("\0")));
        fields.setProperty("mounted", Boolean.toString(place.mounted()));
        return fields;
    }

    private static PrivateRepository repositoryOf(Properties fields) {
        List<Path> paths = Stream.of(fields.getProperty("paths", "").split("\0"))
                .map(Path::of)
                .toList();
        return new PrivateRepository(
                paths.get(0),
                paths.get(1),
                paths.get(2),
                paths.get(3),
                new Allowance.PrivateGit(
                        paths.get(4), paths.get(5), Boolean.parseBoolean(fields.getProperty("mounted"))));
    }

    private static Follower.Request requestOf(Properties fields) {
        UnaryOperator<String> field = name -> fields.getProperty(name, "");
        return new Follower.Request(
                Boolean.parseBoolean(field.apply("alone")),
                Boolean.parseBoolean(field.apply("changed")),
                field.apply("stamp"),
                field.apply("undo"),
                Offer.parse(field.apply("handled")),
                Stream.of(field.apply("hidden").split("\0"))
                        .filter(path -> !path.isEmpty())
                        .toList(),
                idsOf(field.apply("user")),
                idsOf(field.apply("account")));
    }

    private static Ids idsOf(String text) {
        String[] ids = text.split(" ", -1);
        return new Ids(Integer.parseInt(ids[0]), Integer.parseInt(ids[1]));
    }
}
