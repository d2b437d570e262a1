# Covers a session's hidden paths again when the host replaces them, which makes their mounts fall off.
# It runs as the account outside the sandbox, where the session cannot stop it. If it fails, it ends the session.
# The arguments are the id of the session's process 1, and the folder inside that holds what covers the paths. For each path
# follow the id-mapped mount of its share, the share's path, and the path below that.
use strict;
use Config;

my ($INOTIFY_INIT, $ADD_WATCH, $SETNS, $STATX, $CLOSE) =
    $Config{archname} =~ /^aarch64/ ? (26, 27, 268, 291, 57) : (294, 254, 308, 332, 3);
my ($OPEN_TREE, $MOVE_MOUNT, $PIDFD_SEND_SIGNAL, $PIDFD_OPEN) = (428, 429, 424, 434);
my ($AT_FDCWD, $OPEN_TREE_CLONE, $FROM_DESCRIPTOR, $NS_GET_USERNS, $SIGKILL) = (-100, 1, 4, 0xb701, 9);
my ($AT_SYMLINK_NOFOLLOW, $AT_RECURSIVE, $ATTR_MOUNT_ROOT) = (0x100, 0x8000, 0x2000);
my ($IN_MOVED_TO, $IN_CREATE, $IN_Q_OVERFLOW, $IN_DONT_FOLLOW) = (0x80, 0x100, 0x4000, 0x2000000);
my ($ENOENT, $EINTR, $ENOTDIR) = (2, 4, 20);

my ($first, $covers, @words) = @ARGV;
my @hidden;
while (my ($view, $top, $below) = splice @words, 0, 3) {
    push @hidden, { view => $view, top => $top, names => [split '/', $below], inside => "$top/$below", cover => "$covers/" . @hidden };
}
my $session = syscall $PIDFD_OPEN, $first + 0, 0;
exit if $session < 0;

# Waits for the session's end or for the descriptor, and exits in the first case.
sub wait_for {
    my ($seconds, @descriptors) = @_;
    my $ready = '';
    vec($ready, $_, 1) = 1 for $session, @descriptors;
    my $count = select $ready, undef, undef, $seconds;
    exit if $count > 0 && vec $ready, $session, 1;
    return $count > 0;
}

sub fail {
    my $cause = "$_[0]: $!";
    wait_for 0;
    print STDERR "stopped: $cause\n";
    syscall $PIDFD_SEND_SIGNAL, $session, $SIGKILL, 0, 0;
    exit 1;
}

my $inotify = syscall $INOTIFY_INIT, 0;
$inotify >= 0 && open my $events, '<&=', $inotify or fail 'cannot watch the hidden files';
# For each watched folder and name in it, the hidden paths that lead through that name.
my %awaited;

sub watch {
    my $path = shift;
    my $folder = $path->{view};
    for my $name (@{ $path->{names} }) {
        my $watch = syscall $ADD_WATCH, $inotify, $folder, $IN_CREATE | $IN_MOVED_TO | $IN_DONT_FOLLOW;
        $watch >= 0 or $! == $ENOENT || $! == $ENOTDIR ? return : fail 'cannot watch the hidden files';
        $awaited{"$watch/$name"}{ $path->{cover} } = $path;
        $folder .= "/$name";
    }
}

sub mount {
    my ($source, $target, $empty) = (@_, '');
    my $mount = syscall $OPEN_TREE, $AT_FDCWD, $source, $OPEN_TREE_CLONE | $AT_RECURSIVE | $AT_SYMLINK_NOFOLLOW;
    $mount >= 0 && syscall($MOVE_MOUNT, $mount, $empty, $AT_FDCWD, $target, $FROM_DESCRIPTOR) == 0 || $! == $ENOENT
        or fail 'cannot cover a hidden file again';
    syscall $CLOSE, $mount;
}

# A folder that was replaced has lost its mount too, and the session could move it to where no search looks.
sub keep_in_place {
    my $path = shift;
    my $folder = $path->{top};
    for my $name (@{ $path->{names} }[0 .. $#{ $path->{names} } - 1]) {
        $folder .= "/$name";
        my $status = "\0" x 256;
        syscall($STATX, $AT_FDCWD, $folder, $AT_SYMLINK_NOFOLLOW, 0, $status) == 0 or return;
        mount $folder, $folder unless unpack('x8 Q', $status) & $ATTR_MOUNT_ROOT;
    }
}

# A container engine has mount namespaces of its own, which the new mounts do not reach.
sub end_processes_elsewhere {
    my $own = readlink '/proc/1/ns/mnt' or return;
    while (my @others = grep { (readlink("$_/ns/mnt") // $own) ne $own } glob '/proc/[0-9]*') {
        for my $folder (@others) {
            open my $process, '<', $folder or next;
            syscall $PIDFD_SEND_SIGNAL, fileno $process, $SIGKILL, 0, 0;
        }
        wait_for 0.002;
    }
}

# In a child, since there is no way back out of a namespace.
sub cover {
    my @paths = @_;
    my $child = fork // fail 'cannot cover a hidden file again';
    return waitpid $child, 0 if $child;
    my $owner;
    open(my $mounts, '<', "/proc/$first/ns/mnt") or fail 'cannot enter the sandbox';
    ($owner = ioctl $mounts, $NS_GET_USERNS, 0) && syscall($SETNS, $owner + 0, 0) == 0 && syscall($SETNS, fileno $mounts, 0) == 0
        or fail 'cannot enter the sandbox';
    for my $path (@paths) {
        lstat $path->{inside} or next;
        mount(-d _ ? "$covers/folder" : $path->{cover}, $path->{inside});
        keep_in_place $path;
    }
    end_processes_elsewhere;
    exit;
}

watch $_ for @hidden;
# The mounts are not in place until bubblewrap has started another program.
wait_for 0.002 while readlink("/proc/$first/exe") =~ m{/bwrap$};
# One that has only just changed may have been replaced between its mount and its watch.
my @recent = grep { (lstat join '/', $_->{view}, @{ $_->{names} })[10] >= $^T - 1 } @hidden;
cover @recent if @recent;
while (1) {
    wait_for undef, $inotify or next;
    sysread $events, my $bytes, 65536 or $! == $EINTR ? next : fail 'cannot watch the hidden files';
    my %replaced;
    while (length $bytes) {
        (my ($watch, $mask, $name), $bytes) = unpack 'l L x4 L/Z a*', $bytes;
        $replaced{ $_->{cover} } = $_ for $mask & $IN_Q_OVERFLOW ? @hidden : values %{ $awaited{"$watch/$name"} // {} };
    }
    watch $_ for values %replaced;
    cover values %replaced if %replaced;
}
