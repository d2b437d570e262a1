package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

/** For a class of tests that each start in a new project, whose repository has one commit. */
abstract class WithPrivateGit extends WithProjects {
    /** Gives a script {@code commit NAME}, which commits a new file of that name and nothing else. */
    static final String COMMIT = "commit() { echo \"$1\" >\"$1\"; git add \"$1\"; git commit -qm \"$1\" \"$1\"; }\n";

    /** Runs a script in a session, where every step must succeed. */
    Result session(String script, Object... arguments) {
        return inside("set -e\n" + COMMIT + script, arguments).run().assertSuccess();
    }

    /** Runs the first script in a session now, and the second once the session is told to finish. */
    Running openSession(String first, String second) {
        return inside("set -e\n" + COMMIT + first + "\necho ready; cat >/dev/null\n" + second)
                .start()
                .awaitOut("ready");
    }

    String host(String script, Object... arguments) {
        return onHost(COMMIT + script, arguments);
    }

    /** The subjects of the commits, newest first, as one line. */
    String log(String revision) {
        return String.join(
                " ",
                host("git log --topo-order --format=%s \"$1\" --", revision)
                        .lines()
                        .toList());
    }

    /** The branch, and then the changed files. */
    String status() {
        return host("git status --short --branch");
    }

    /** Runs the command that sv has printed for work that waits. */
    void takeAsTold(String message) {
        runAsTold(message, "To take it: ");
    }

    /** Runs the rest of the line that has those words. */
    void runAsTold(String message, String words) {
        assertThat(message).containsOnlyOnce(words);
        host(message.substring(message.indexOf(words) + words.length())
                .lines()
                .findFirst()
                .orElseThrow());
    }

    /** Ends the supervisor as a power cut would, with no chance to fetch. */
    void crash(Running session) {
        session.signal("KILL").finish();
        user.awaitNoSession();
    }
}
