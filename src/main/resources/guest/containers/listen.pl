# Listens on the socket of the session's container engine, and runs the command in the arguments at the first connection.
# The command is root of a user namespace with the account's subordinate ids, and finds the socket's descriptor in SV_SOCKET.
# Before the command comes the machine's type, as bash names it.
use strict;

my ($UNSHARE, $SETSID, $FCNTL) = shift(@ARGV) =~ /^aarch64/ ? (97, 157, 25) : (272, 112, 72);
my ($CLONE_NEWNS, $CLONE_NEWUSER, $F_DUPFD, $SIGKILL) = (0x20000, 0x10000000, 0, 9);
# Loading the modules Socket and Config would add 5 ms to a launch.
my ($AF_UNIX, $SOCK_STREAM, $SOMAXCONN) = (1, 1, 4096);
my ($socket_path, $helper_path, $log) = ('/run/docker.sock', '/run/containers-ids.sock', '/run/containers.log');

my $listener;

sub has_caller {
    vec(my $ready = '', fileno $listener, 1) = 1;
    return select($ready, undef, undef, shift) > 0;
}

# In a namespace below the session's, the kernel locks the session's mounts: none can be removed or made writable.
# The helper that maps the ids is that of init.pl.
sub enter_namespaces {
    my $helper;
    return syscall($UNSHARE, $CLONE_NEWUSER | $CLONE_NEWNS) == 0
        && socket($helper, $AF_UNIX, $SOCK_STREAM, 0)
        && connect($helper, pack 'S Z*', $AF_UNIX, $helper_path)
        && <$helper>;
}

sub run_engine {
    my $engine = fork // return warn "cannot start it: $!\n";
    return waitpid $engine, 0 if $engine;
    enter_namespaces or die "cannot make its user namespace: $!\n";
    # Unlike the original, this copy stays open in another program.
    $ENV{SV_SOCKET} = syscall $FCNTL, fileno $listener, $F_DUPFD, 10;
    exec { $ARGV[0] } @ARGV or die "cannot run $ARGV[0]: $!\n";
}

# A new engine would know nothing of the old one's containers. They and its helpers have a map of ids that is not the session's.
sub end_what_the_engine_left {
    my $map_of = sub { open my $file, '<', "$_[0]/uid_map" or return ''; join '', <$file> };
    my $own = $map_of->('/proc/self');
    kill 'KILL', map { m{(\d+)$} } grep { my $map = $map_of->($_); $map =~ /\n./ && $map ne $own } glob '/proc/[0-9]*';
}

# Every Docker client shows the message of such a reply.
sub explain_failure {
    open my $file, '<', $log or return;
    my $cause = (<$file>)[-1] // '';
    $cause =~ s/[^ -~]|["\\]/ /g;
    my $body = qq({"message":"the container engine stopped: $cause(see $log. The user can discard a damaged store with 'sv containers remove')"});
    while (has_caller(0) && accept my $caller, $listener) {
        sysread $caller, my $request, 65536;
        print $caller "HTTP/1.1 500 Internal Server Error\r\nContent-Type: application/json\r\nConnection: close\r\n",
            'Content-Length: ', length $body, "\r\n\r\n", $body;
    }
}

sub serve {
    $0 = 'sandvault-container-socket';
    syscall $SETSID;
    chdir '/';
    open STDOUT, '>>', $log and open STDERR, '>&', STDOUT or exit 1;
    $SIG{PIPE} = sub { };
    while (1) {
        has_caller undef or next;
        run_engine;
        warn "it was killed, with its containers. sv does that when the user saves a hidden file again.\n" if ($? & 0x7f) == $SIGKILL;
        end_what_the_engine_left;
        unlink '/run/containers/engine.pid';
        explain_failure;
    }
}

socket($listener, $AF_UNIX, $SOCK_STREAM, 0) && bind($listener, pack 'S Z*', $AF_UNIX, $socket_path) && listen $listener, $SOMAXCONN
    or die "sv: cannot listen on $socket_path, so nothing ran: $!\n";
# A container's user has to be able to use it where it is mounted. Nothing outside this session can reach it.
chmod 0666, $socket_path;
serve unless fork // die "sv: cannot listen for container clients, so nothing ran: $!\n";
