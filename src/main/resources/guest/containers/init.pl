# Starts a session that may run containers. bubblewrap has left it a few capabilities in the session's user namespace, and no
# system-call filter. It installs the filter, leaves the capabilities to a helper process, and runs process 1 without them.
#
# The helper does two things that the session must not be able to do itself:
# - It maps the account's subordinate ids into the engine's user namespace. newuidmap cannot, as set-uid bits have no effect here.
# - It takes the set-uid bit out of a call that the filter has stopped. Other sessions' filters refuse such a call, but then
#   hardly an image could be unpacked.
#
# The arguments are X86_64 or ARM64, the uid map, the gid map, the forbidden bits, the calls that take a mode as
# NUMBER:POSITION,..., the word open or restricted for the network, and the command. The filter is on descriptor 8, and the
# supervisor's report on 2.
use strict;

my $is_arm = shift(@ARGV) eq 'ARM64';
my ($SECCOMP, $PTRACE, $CAPSET, $SETSID, $CLOSE) = $is_arm ? (277, 117, 91, 157, 57) : (317, 101, 126, 112, 3);
my ($SET_MODE_FILTER, $NEW_LISTENER, $RECEIVE, $ANSWER) = (1, 8, 0xc0502100, 0xc0182101);
my ($DETACH, $GET_REGISTERS, $SET_REGISTERS, $SEIZE, $INTERRUPT, $GENERAL_REGISTERS) = (17, 0x4204, 0x4205, 0x4206, 0x4207, 1);
my ($CAPABILITY_VERSION, $CAP_SETGID, $CAP_SETUID, $CAP_SYS_PTRACE) = (0x20080522, 6, 7, 19);
# Loading the modules Socket and Config would add 5 ms to a launch.
my ($AF_UNIX, $AF_INET, $SOCK_STREAM, $SOL_SOCKET, $SO_PEERCRED) = (1, 2, 1, 1, 17);
my ($ALL_THREADS, $EPERM, $SET_ADDRESS, $SET_NETMASK) = (0x40000000, 1, 0x8916, 0x891c);
# Where the call's number and its first four arguments are among the general registers.
my ($NUMBER_REGISTER, @ARGUMENT_REGISTERS) = $is_arm ? (8, 0, 1, 2, 3) : (15, 14, 13, 12, 7);

my $socket_path = '/run/containers-ids.sock';
my ($uid_map, $gid_map, $forbidden_bits, $mode_calls, $network, @command) = @ARGV;
my %mode_position = split /[:,]/, $mode_calls;
my $has_reported;

sub keep_capabilities {
    my $bits = 0;
    $bits |= 1 << $_ for @_;
    my ($header, $sets) = (pack('L l', $CAPABILITY_VERSION, 0), pack 'L2 x16', $bits, $bits);
    syscall($CAPSET, $header, $sets) == 0 or die "cannot drop capabilities: $!\n";
}

# Containers reach the session at this address. With it, the proxy has one address for them and for Podman. See configure.sh.
sub add_gateway_to_loopback {
    socket my $socket, $AF_INET, $SOCK_STREAM, 0;
    for ([$SET_ADDRESS, '10.0.2.2'], [$SET_NETMASK, '255.255.255.255']) {
        my $request = pack 'Z16 S x2 C4 x16', 'lo:gateway', $AF_INET, split /\./, $_->[1];
        ioctl $socket, $_->[0], $request or die "cannot add an address to the loopback interface: $!\n";
    }
}

sub install_filter {
    open my $file, '<&=', 8 or die "cannot read the system-call filter: $!\n";
    my $filter = do { local $/; <$file> };
    my $program = pack 'S x6 p', length($filter) / 8, $filter;
    my $descriptor = syscall $SECCOMP, $SET_MODE_FILTER, $NEW_LISTENER, $program;
    $descriptor >= 0 && open my $stopped_calls, '+<&=', $descriptor or die "cannot install the system-call filter: $!\n";
    return $stopped_calls;
}

# The maps are always the same, so the caller chooses nothing. The kernel lets a map be written only once.
sub map_ids {
    my $caller = shift;
    my ($process) = unpack 'l', getsockopt $caller, $SOL_SOCKET, $SO_PEERCRED;
    # From now on files may get other owners, which the supervisor has to know before there is one.
    $has_reported ||= print STDERR "subordinate ids\n" or return;
    for ([uid_map => $uid_map], [gid_map => $gid_map]) {
        open my $file, '>', "/proc/$process/$_->[0]" or return;
        syswrite $file, $_->[1] or return;
    }
    syswrite $caller, "mapped\n";
}

# Interrupted, the call starts again with the changed register and passes through the filter again. So the helper never
# lets a call through, and no fault in here can leave a set-uid file.
sub clear_forbidden_bits {
    my ($thread, $number, @arguments) = @_;
    syscall($PTRACE, $SEIZE, $thread, 0, 0) == 0 or return 0;
    syscall $PTRACE, $INTERRUPT, $thread, 0, 0;
    waitpid $thread, $ALL_THREADS;
    my $stop = ${^CHILD_ERROR_NATIVE};
    my $bytes = "\0" x 512;
    my $buffer = pack 'p Q', $bytes, length $bytes;
    syscall $PTRACE, $GET_REGISTERS, $thread, $GENERAL_REGISTERS, $buffer;
    my $position = $mode_position{$number};
    my $register = $ARGUMENT_REGISTERS[$position];
    my @registers = unpack 'Q*', $bytes;
    # A signal may have taken the thread elsewhere meanwhile. It then comes back to the call, and is stopped again.
    if ($registers[$NUMBER_REGISTER] == $number && $registers[$register] == $arguments[$position]) {
        substr $bytes, 8 * $register, 8, pack 'Q', $registers[$register] & ~int $forbidden_bits;
        $buffer = pack 'p Q', $bytes, unpack 'x8 Q', $buffer;
        syscall $PTRACE, $SET_REGISTERS, $thread, $GENERAL_REGISTERS, $buffer;
    }
    my $pending_signal = $stop >> 16 ? 0 : $stop >> 8 & 0x7f;
    syscall $PTRACE, $DETACH, $thread, 0, $pending_signal;
    return 1;
}

sub answer_stopped_call {
    my $stopped_calls = shift;
    my $notification = "\0" x 80;
    ioctl $stopped_calls, $RECEIVE, $notification or return;
    my ($id, @call) = unpack 'Q L x4 l x12 Q4', $notification;
    # A thread that a debugger holds cannot be changed.
    clear_forbidden_bits @call or ioctl $stopped_calls, $ANSWER, my $refusal = pack 'Q q l L', $id, 0, -$EPERM, 0;
}

sub serve {
    my ($stopped_calls, $listener) = @_;
    $0 = 'sandvault-container-helper';
    $SIG{$_} = 'IGNORE' for qw(HUP INT QUIT TERM USR1 PIPE);
    syscall $SETSID;
    syscall $CLOSE, $_ for grep { $_ != fileno $stopped_calls && $_ != fileno $listener } 0, 1, 3 .. 12;
    while (1) {
        my $ready = '';
        vec($ready, fileno $_, 1) = 1 for $stopped_calls, $listener;
        select($ready, undef, undef, undef) > 0 or next;
        answer_stopped_call $stopped_calls if vec $ready, fileno $stopped_calls, 1;
        if (vec($ready, fileno $listener, 1) && accept my $caller, $listener) { map_ids $caller }
    }
}

add_gateway_to_loopback if $network eq 'restricted';
keep_capabilities $CAP_SETGID, $CAP_SETUID, $CAP_SYS_PTRACE;
my $stopped_calls = install_filter;
my $listener;
socket($listener, $AF_UNIX, $SOCK_STREAM, 0) && bind($listener, pack 'S Z*', $AF_UNIX, $socket_path) && listen $listener, 4
    or die "cannot listen on $socket_path: $!\n";
serve $stopped_calls, $listener unless fork // die "cannot start the container helper: $!\n";
close $_ for $stopped_calls, $listener;
# A process with fewer capabilities than the helper can neither trace it nor take its descriptors.
keep_capabilities;
exec { $command[0] } @command or die "cannot run $command[0]: $!\n";
