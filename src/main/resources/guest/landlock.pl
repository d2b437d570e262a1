# Runs a command in a Landlock domain. The first argument lists what that closes:
#   sockets  The abstract sockets that were bound outside it.
#   folders  Every folder outside this sandbox's root. A mount protects a path only in its own mount namespace, so a session that
#            was handed a file descriptor of another's project could rename the .git or a hidden file there.
# Both are in one ruleset, since a second that said nothing of files would forbid moving them between folders.
# It is Perl because a shell cannot make system calls, and a JVM would double the time of a launch.
# The numbers are the same on x86-64 and arm64. bubblewrap has set no_new_privs.
my ($CREATE_RULESET, $ADD_RULE, $RESTRICT_SELF, $ASK_FOR_VERSION, $PATH_BENEATH) = (444, 445, 446, 1, 1);
my ($WRITE_FILE, $READ_FILE, $TRUNCATE, $SCOPE_ABSTRACT_UNIX_SOCKET) = (1 << 1, 1 << 2, 1 << 14, 1);
my %closes = map { $_ => 1 } split ',', shift;

sub fail {
    die $closes{sockets}
        ? "closing abstract sockets needs Linux 6.12 with Landlock switched on: $!\n"
        : "cannot close other sessions' folders with Landlock: $!\n";
}

# Every right to files up to that of truncating, which came with version 3. With none, mounts stay possible.
my $rights = !$closes{folders} ? 0 : syscall($CREATE_RULESET, 0, 0, $ASK_FOR_VERSION) >= 3 ? 2 * $TRUNCATE - 1 : $TRUNCATE - 1;
my $attributes = pack 'Q3', $rights, 0, $closes{sockets} ? $SCOPE_ABSTRACT_UNIX_SOCKET : 0;
my $ruleset = syscall $CREATE_RULESET, $attributes, length $attributes, 0;
$ruleset >= 0 or fail;

sub allow {
    my $rule = pack 'Ql', @_;
    syscall($ADD_RULE, $ruleset, $PATH_BENEATH, $rule, 0) == 0;
}

if ($rights) {
    open my $root, '<', '/' or fail;
    allow($rights, fileno $root) or fail;
    # A standard stream may be a file of the host's, which programs open again as /dev/stdin. A pipe needs no rule, and takes none.
    -d "/proc/self/fd/$_" or allow($rights & ($READ_FILE | $WRITE_FILE | $TRUNCATE), $_) for 0, 1, 5, 10, 11;
}
syscall($RESTRICT_SELF, $ruleset, 0) == 0 or fail;
exec { $ARGV[0] } @ARGV or die "cannot run $ARGV[0]: $!\n";
