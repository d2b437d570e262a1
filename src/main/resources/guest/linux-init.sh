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
sv_relay_on_terminal() {
    trap 'sv_seen+=" HUP" sv_age=0' HUP
    trap 'sv_seen+=" INT" sv_age=0' INT
    trap 'sv_seen+=" TERM" sv_age=0' TERM
    trap 'sv_seen+=" USR1" sv_age=0' USR1
    while :; do
        if read -r -t 0.25 sv_signal <&6; then
            /usr/bin/env sleep 0.1
            [[ $sv_seen == *"$sv_signal"* ]] || kill -s "$sv_signal" "$1"
            sv_seen=${sv_seen/$sv_signal/}
        elif (($? <= 128)); then
            return
        elif ((++sv_age > 2)); then
            sv_seen=
        fi
        # sudo gives the terminal back only when its own child stops, which a program that stops itself is not.
        read -r sv_stat <"/proc/$1/stat"
        if [[ ${sv_stat##*) } == T* ]]; then
            kill -TSTP 0
            # A shell has a process group of its own, which sudo does not wake.
            kill -CONT -- "-$1"
        fi
    done
}

(
    # While it waits for a child, bash drops an INT that the child does not die of too.
    trap 'exit 130' INT
    sv_program=$BASHPID
    [[ $1 != lasting ]] || exec <&10 >&11 10<&- 11>&-
    # Forked twice, so that the program has no child that it did not start.
    if [[ $1 == terminal ]]; then
        (sv_relay_on_terminal "$sv_program" </dev/null >/dev/null 3<&- 5>&- &)
    else
        (sv_relay_plainly "$sv_program" </dev/null >/dev/null 3<&- 5>&- &)
    fi
    exec 2>&5 5>&- 6<&-
    # shellcheck source=src/main/resources/guest/session.sh
    . "${0%/*}/session.sh"
)
sv_status=$?
[[ $1 == lasting ]] || exit "$sv_status"

exec 3<&- 5>&- 6<&- 10<&- 11>&-
echo "$sv_status"
while kill -0 -1; do /usr/bin/env sleep 0.5; done
