#!/bin/bash
# The first process of a macOS session, in bash 3.2. $1 is the home, $2 the temporary folder, $3 "confined" if so,
# or "lasting" over SSH. $4 is empty if there is no supervisor.
# 2 is the supervisor's report, 3 the rest of the plan, 5 the real stderr, 6 the supervisor's words.
# Names begin with sv_, as the program's variables are exported from this shell.
PATH=/usr/bin:/bin

# A handler, unlike ignoring, is not inherited by the program.
trap : HUP INT QUIT TERM USR1
mkdir -m 700 "$2" || exit 1
echo started >&2
exec 2>/dev/null

# Passes signals on, and ends the program when the supervisor has gone.
sv_relay() {
    trap '' HUP TERM USR1
    while read -r sv_signal <&6; do
        [[ $sv_signal == end ]] && break
        kill -s "$sv_signal" "$1"
    done
    [[ ! -d $2 ]] || kill -KILL "$1"
}

(
    # While it waits for a child, bash drops an INT that the child does not die of too.
    trap 'exit 130' INT
    # With a terminal, this holds the pipe whose end tells macos-terminal.pl that the session is over.
    exec 13>&-
    sv_program=$(exec /bin/sh -c 'echo "$PPID"')
    # Forked twice, so that the program has no child that it did not start.
    [[ -z $4 ]] || (sv_relay "$sv_program" "$2" </dev/null >/dev/null 3<&- 5>&- &)
    exec 2>&5 5>&- 6<&-
    HOME=$1 /bin/bash "${0%/*}/macos-start.sh" </dev/null >&2 3<&-
    # shellcheck source=src/main/resources/guest/session.sh
    . "${0%/*}/session.sh"
)
sv_status=$?
# What it left running may still need the temporary folder, which macOS clears after some days.
[[ $3 != lasting ]] || exit "$sv_status"

# Seatbelt lets a signal reach this session's processes alone. Without it, -1 would end every session.
if [[ $3 == confined ]] && ! kill -0 "$PPID"; then
    kill -TERM -1
    # On macOS -1 includes the sender, so a child sends KILL once this shell has left its status.
    exec 7> >(trap '' HUP && { read -r _; kill -KILL -1; })
fi
chmod -R u+rwx "$2"
rm -rf "$2"
exit "$sv_status"
