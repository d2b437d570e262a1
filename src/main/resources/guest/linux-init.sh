#!/bin/bash
# Process 1 of a Linux session. When it ends, the kernel ends every process that is left.
# 2 is the supervisor's report, 3 the rest of the plan, 5 the real stderr, 6 the names of signals to pass on.
# $1 is "lasting" over SSH. Then 10 and 11 are the real stdin and stdout, and 1 takes the program's status.
# Names begin with sv_, as the program's variables are exported from this shell.

# A handler, unlike ignoring, is not inherited by the program.
trap : HUP INT QUIT TERM USR1
echo started >&2
exec 2>/dev/null

sv_relay_plainly() {
    while read -r sv_signal <&6; do kill -s "$sv_signal" "$1"; done
}

# On a terminal sudo signals this whole process group, so a signal that the supervisor got too would come twice.
# One that sudo has sent in the last 0.75 s is not passed on.
# USR2 says that the program has stopped, and a line on stdout that this has been dealt with.
sv_relay_on_terminal() {
    local -A sv_seen_at
    sv_program=$1
    for sv_signal in HUP INT TERM USR1; do
        # shellcheck disable=SC2064 # The name is meant to be fixed now.
        trap "sv_seen_at[$sv_signal]=\${EPOCHREALTIME//[!0-9]/}" "$sv_signal"
    done
    trap 'sv_suspend; echo' USR2
    echo
    while read -r sv_signal <&6; do
        /usr/bin/env sleep 0.1
        ((${EPOCHREALTIME//[!0-9]/} - ${sv_seen_at[$sv_signal]:-0} < 750000)) || kill -s "$sv_signal" "$sv_program"
        sv_seen_at[$sv_signal]=
    done
}

# sudo gives the terminal back only when its own child stops, which a program that stops itself is not.
# shellcheck disable=SC2317 # A trap calls it.
sv_suspend() {
    if sv_is_stopped; then
        kill -TSTP 0
        # A shell has a process group of its own, which sudo does not wake.
        kill -CONT -- "-$sv_program"
    fi
}

sv_is_stopped() {
    read -r sv_stat <"/proc/$sv_program/stat" && [[ ${sv_stat##*) } == T* ]]
}

# While it waits for a child, bash drops an INT that the child does not die of too. So this comes before any child.
sv_exit_on_interrupt() { trap 'exit 130' INT; }

sv_start_program() {
    # When memory runs out, the kernel takes the program and its children before this process or any of the user's.
    echo 1000 >/proc/self/oom_score_adj
    exec 2>&5 5>&- 6<&-
    # shellcheck source=src/main/resources/guest/session.sh
    . "${0%/*}/session.sh"
}

# With job control on, `wait` also returns when the program stops, so nothing has to poll for that. It is turned on only
# once the program has started, or that would get a process group of its own.
sv_run_on_terminal() {
    (sv_exit_on_interrupt && trap - QUIT && sv_start_program) <&0 &
    sv_program=$!
    exec 7< <(exec </dev/null 3<&- 5>&- && sv_relay_on_terminal "$sv_program")
    sv_relay=$!
    # A handler that runs just as the program ends makes `wait` lose its status, and the next `wait` hang.
    trap '' HUP INT QUIT TERM USR1
    read -r _ <&7
    set -m
    sv_await_end
    # The program may have been killed while it was stopped.
    if ((sv_status > 128)); then
        wait "$sv_program"
        sv_status=$(($? == 127 ? sv_status : $?))
    fi
}

sv_await_end() {
    while sv_await_change; do :; done
    # bash breaks out of a loop when TSTP stops a job, unless it is in a function that the loop has called.
    [[ ! -e /proc/$sv_program ]] || sv_await_end
}

# Fails once the program has ended.
sv_await_change() {
    wait "$sv_program"
    sv_status=$?
    [[ -e /proc/$sv_program ]] || return 1
    if sv_is_stopped; then { kill -USR2 "$sv_relay" && read -r _ <&7; } || /usr/bin/env sleep 1; fi
    return 0
}

if [[ $1 == terminal ]]; then
    sv_run_on_terminal
    exit "$sv_status"
fi
(
    sv_exit_on_interrupt
    sv_program=$BASHPID
    [[ $1 != lasting ]] || exec <&10 >&11 10<&- 11>&-
    # Forked twice, so that the program has no child that it did not start.
    (sv_relay_plainly "$sv_program" </dev/null >/dev/null 3<&- 5>&- &)
    sv_start_program
)
sv_status=$?
[[ $1 == lasting ]] || exit "$sv_status"

exec 3<&- 5>&- 6<&- 10<&- 11>&-
echo "$sv_status"
# Every orphan becomes a child of process 1, but bash waits only for those that it started.
[[ ! -x /usr/bin/perl ]] || exec /usr/bin/perl -e '$SIG{$_} = "IGNORE" for qw(HUP INT QUIT TERM USR1); 1 while wait > 0'
while kill -0 -1; do /usr/bin/env sleep 2; done
