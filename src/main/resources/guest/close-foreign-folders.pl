# Runs a command in a Landlock domain that allows everything below this sandbox's root, and nothing elsewhere.
# A mount protects a path only in its own mount namespace. Without this, a session could hand another a file descriptor of
# its project, and the other could rename the .git or a hidden file there.
# It is Perl because a shell cannot make system calls. The numbers are the same on x86-64 and arm64.
my ($CREATE_RULESET, $ADD_RULE, $RESTRICT_SELF, $ASK_FOR_VERSION, $PATH_BENEATH) = (444, 445, 446, 1, 1);
my ($WRITE_FILE, $READ_FILE, $TRUNCATE) = (1 << 1, 1 << 2, 1 << 14);
sub fail { die "cannot close other sessions' folders with Landlock: $!\n" }

# Every right to files up to that of truncating, which came with version 3.
my $all = syscall($CREATE_RULESET, 0, 0, $ASK_FOR_VERSION) >= 3 ? 2 * $TRUNCATE - 1 : $TRUNCATE - 1;
my $attributes = pack 'Q', $all;
my $ruleset = syscall $CREATE_RULESET, $attributes, length $attributes, 0;
$ruleset >= 0 or fail;

sub allow {
    my $rule = pack 'Ql', @_;
    syscall($ADD_RULE, $ruleset, $PATH_BENEATH, $rule, 0) == 0;
}
open my $root, '<', '/' or fail;
allow($all, fileno $root) or fail;
# The standard streams may be files of the host's, which programs open again as /dev/stdin. A pipe needs no rule, and takes none.
-d "/proc/self/fd/$_" or allow($all & ($READ_FILE | $WRITE_FILE | $TRUNCATE), $_ + 0) for 0, 1, 5, 10, 11;
syscall($RESTRICT_SELF, $ruleset, 0) == 0 or fail;
exec { $ARGV[0] } @ARGV or die "cannot run $ARGV[0]: $!\n";
