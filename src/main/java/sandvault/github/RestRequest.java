package sandvault.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Json;

/**
 * A request to GitHub's REST API. Reads and writes are both allow-lists, as a read can return a secret too.
 *
 * @param repository is empty for a request about none
 * @param path below the repository, or else below the API's address. It is empty or starts with a slash, and is still percent-encoded
 * @param query with its question mark, or empty
 */
public record RestRequest(String method, String repository, String path, String query) {
    private static final Pattern TARGET =
            Pattern.compile("(?:/repos/([\\w.-]+/[\\w.-]+))?(/[\\w./~%!$&'()*+,=:@-]*)?(\\?[!-\"$-~]*)?");

    /** A path that a server could resolve to another one, once it is decoded. */
    private static final Pattern AMBIGUOUS =
            Pattern.compile("(?s).*(/\\.{1,2}(/.*)?|//.*|[\\\\;\\p{Cntrl}].*|%\\p{XDigit}{2}.*)");

    private static final Pattern GENERAL_READS = Pattern.compile("/?|/(user|meta|rate_limit)");
    private static final Pattern READS =
            Pattern.compile("|/(pulls|issues|comments|commits|compare|contents|readme|git|tags|releases"
                    + "|labels|milestones|assignees|contributors|languages|license|topics|statuses|check-runs|check-suites|tarball|zipball"
                    + "|branches|actions/(runs|jobs|workflows|artifacts))(/.*)?");

    /** N stands for a number. */
    private static final Set<String> WRITES = Set.of(
            "POST /pulls",
            "PATCH /pulls/N",
            "POST /pulls/N/comments",
            "POST /pulls/N/comments/N/replies",
            "PATCH /pulls/comments/N",
            "POST /pulls/N/requested_reviewers",
            "DELETE /pulls/N/requested_reviewers",
            "POST /pulls/N/reviews",
            "POST /issues",
            "PATCH /issues/N",
            "POST /issues/N/comments",
            "PATCH /issues/comments/N",
            "POST /issues/N/labels",
            "POST /issues/N/assignees",
            "DELETE /issues/N/assignees");

    /** Other fields reach beyond the repository, such as one that starts an agent of GitHub's elsewhere. */
    private static final Set<String> FIELDS = Set.of(
            "title",
            "body",
            "head",
            "head_repo",
            "base",
            "draft",
            "maintainer_can_modify",
            "issue",
            "state",
            "state_reason",
            "labels",
            "assignee",
            "assignees",
            "milestone",
            "type",
            "reviewers",
            "team_reviewers",
            "event",
            "comments",
            "commit_id",
            "path",
            "position",
            "line",
            "side",
            "start_line",
            "start_side",
            "in_reply_to",
            "subject_type");

    /** The target is below the API's address. */
    public static RestRequest parse(String method, String target) throws Denial {
        Matcher parts = TARGET.matcher(target);
        if (!parts.matches() || isAmbiguous(target.replaceFirst("\\?.*", ""))) {
            throw new Denial("the request's path is malformed, or a server could take it for another");
        }
        return new RestRequest(
                method,
                Objects.requireNonNullElse(parts.group(1), ""),
                Objects.requireNonNullElse(parts.group(2), ""),
                Objects.requireNonNullElse(parts.group(3), ""));
    }

    public static boolean onlyReads(String method) {
        return method.equals("GET") || method.equals("HEAD");
    }

    /** Returns the target that goes to the server. */
    public String checkRead(Rules rules) throws Denial {
        if (repository.isEmpty()) {
            if (!GENERAL_READS.matcher(path).matches()) {
                throw new Denial("the REST API is limited to this session's repositories");
            }
            return (path.isEmpty() ? "/" : path) + query;
        }
        String name = rules.requireReadable(repository);
        String decoded = URLDecoder.decode(path, UTF_8);
        if (decoded.matches("(?s)/compare/.*:.*")) {
            throw new Denial("a session cannot compare with another repository");
        }
        if (!READS.matcher(path).matches() || decoded.matches("(?s)/branches/.*/protection(/.*)?")) {
            throw new Denial(
                    "a session cannot read a repository's secrets, keys, hooks or settings, or anything else that sv does not know");
        }
        return "/repos/" + name + path + query;
    }

    /** Returns the target that goes to the server. */
    public String checkWrite(Rules rules) throws Denial {
        if (repository.isEmpty() || !WRITES.contains(pattern()) || path.contains("N")) {
            throw new Denial(Edits.ONLY_THESE);
        }
        if (!query.isEmpty()) {
            // The server would take fields from there too.
            throw new Denial("a write has to send its fields in the body");
        }
        return "/repos/" + rules.requireWritable(repository) + path;
    }

    /** Returns the body written anew, so that the server reads what was checked. */
    public static String checkBody(String body) throws Denial {
        Map<String, Object> fields = JsonBody.parse(body);
        Edits.checkFields(fields, FIELDS);
        return Json.line(fields);
    }

    /** GitHub's links to further pages name the repository by its number, under which no request is allowed. */
    public String withRepositoryName(String links) {
        return links.replaceAll("/repositories/\\d+/", "/repos/" + repository + "/");
    }

    private String pattern() {
        return method + " " + path.replaceAll("(?<=/)\\d{1,18}(?=/|$)", "N");
    }

    private static boolean isAmbiguous(String path) {
        try {
            return AMBIGUOUS.matcher(URLDecoder.decode(path, UTF_8)).matches();
        } catch (IllegalArgumentException badEscape) {
            return true;
        }
    }
}
