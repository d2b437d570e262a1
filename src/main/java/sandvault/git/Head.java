package sandvault.git;

/**
 * Where a repository's HEAD points.
 *
 * @param branch the full name of a ref, or empty if HEAD is detached
 * @param commit empty if the branch has none yet
 */
record Head(String branch, String commit) {
    static final String NAME = "HEAD";
    static final Head NONE = new Head("", "");

    boolean isDetached() {
        return branch.isEmpty();
    }

    /** What HEAD itself holds: the branch, or else the commit. */
    String target() {
        return isDetached() ? commit : branch;
    }

    String text() {
        return branch + " " + commit;
    }

    static Head parse(String text) {
        String[] fields = text.split(" ", -1);
        return fields.length == 2 ? new Head(fields[0], fields[1]) : NONE;
    }
}
