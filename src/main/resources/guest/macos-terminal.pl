# Gives a macOS session job control of its terminal, and then runs the other arguments.
# The first argument is su's process id. 2 is the supervisor's report.
#
# su puts its shell in a new process group. It hands that group the terminal only through stderr, and after Ctrl-Z it
# wakes the shell alone. It also hides from sudo that a program has stopped for the terminal, which is when sudo brings
# a pipeline's command to the foreground. So the session joins su's own process group, which sudo looks after.
use strict;
use POSIX qw(O_NONBLOCK O_RDWR SA_SIGINFO SIGTSTP tcgetpgrp tcsetpgrp);

my $su = shift;
my $group = getpgrp $su;
my $former_group = getpgrp;

sub run_program { exec { $ARGV[0] } @ARGV or die "cannot run $ARGV[0]: $!\n" }

# If macOS refuses either, the session still works where su has handed it the terminal.
sysopen(my $terminal, '/dev/tty', O_RDWR | O_NONBLOCK) or run_program();
setpgrp(0, $group) or run_program();
if (tcgetpgrp(fileno $terminal) == $former_group) {
    local $SIG{TTOU} = 'IGNORE';
    tcsetpgrp(fileno $terminal, $group);
}

# su ignores TTOU. A read from the background has the kernel send TTIN to the whole group, which stops su too.
sub ask_for_terminal {
    sysread $terminal, my $unused, 1 if tcgetpgrp(fileno $terminal) != $group;
}

# An agent reads Ctrl-Z as a key and stops its process group. It may not signal su, but the terminal can.
sub explain_suspension {
    my $sender = $_[1]{pid};
    return if !$sender || $sender == $su || getpgrp($sender) != $group;
    syswrite $terminal, "sv: the program has stopped. Press Ctrl-Z again to get your shell back.\r\n";
}

sub watch {
    my ($ready, $until_end) = @_;
    $0 = 'sv-terminal';
    POSIX::close($_) for 0, 1, 3, 5, 6;
    $SIG{$_} = 'IGNORE' for qw(HUP QUIT TERM USR1);
    # The entry script is no longer in the foreground, where it would learn of Ctrl-C.
    $SIG{INT} = sub { syswrite STDERR, "interrupted\n" };
    $SIG{TTOU} = \&ask_for_terminal;
    # This ends that read before it can take what the user has typed.
    $SIG{TTIN} = sub { };
    POSIX::sigaction(SIGTSTP, POSIX::SigAction->new(\&explain_suspension, POSIX::SigSet->new, SA_SIGINFO));
    close $ready;
    1 until defined sysread $until_end, my $unused, 1;
    POSIX::_exit(0);
}

pipe(my $until_ready, my $ready) or die "cannot make a pipe: $!\n";
pipe(my $until_end, my $running) or die "cannot make a pipe: $!\n";
if ((fork // die "cannot fork: $!\n") == 0) {
    close $running;
    watch($ready, $until_end);
}
close $_ for $ready, $until_end;
sysread $until_ready, my $unused, 1;
# The watcher ends when this closes, so macos-init.sh keeps it from the program. The copy stays open across exec.
POSIX::dup2(fileno $running, 13) // die "cannot keep a pipe open: $!\n";
run_program();
