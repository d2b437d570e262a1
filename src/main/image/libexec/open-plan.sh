# shellcheck shell=bash disable=SC2034,SC2154 # The entry script sets $sessions, $image, fail, new_id and start_of.
# Opens the plan that the entry script's arguments ask for. For bash 3.2.
# Afterwards descriptor 3 is the plan, 5 the real stderr, 7 the supervisor's control pipe, and 2 the report.

# shellcheck source=src/main/resources/guest/read-step.sh
. "$image/guest/read-step.sh"

write_step() {
    printf '%s\0' "$1" $(($# - 1)) "${@:2}"
}

# Prints what the host prepared for any plain login, with this login's id $1 and the client's wishes in it.
standing_plan() {
    local stand_in name index variables=()
    IFS= read -r -d '' stand_in <&3
    while sv_read_step && [[ $sv_step != end/0 ]]; do
        for index in "${!sv_fields[@]}"; do
            sv_fields[index]=${sv_fields[index]//"$stand_in"/$1}
            sv_fields[index]=${sv_fields[index]//sv-${stand_in:0:8}/sv-${1:0:8}}
        done
        write_step "${sv_step%/*}" "${sv_fields[@]}"
    done
    [[ $sv_step == end/0 ]] || return
    for name in TERM COLORTERM LANG LC_ALL LC_CTYPE SSH_CLIENT SSH_CONNECTION SSH_TTY; do
        [[ -z ${!name} ]] || variables+=("$name=${!name}")
    done
    write_step set-variables "${variables[@]}"
    [[ -z ${SSH_ORIGINAL_COMMAND-} ]] || write_step run-in-shell "$SSH_ORIGINAL_COMMAND"
    write_step end
}

# With no supervisor to read the report, a start that failed has to say why itself.
explain_failure() {
    local said
    said=$(cat <&12)
    [[ $said == *$'\n'started* ]] || printf 'sv: nothing ran: %s\n' "$(grep -vx 'entered\|waiting\|ended' <<<"$said")" >&5
}

deadline='' over_ssh='' supervised=yes id_pattern='^[0-9a-f-]{36}$'
# sshd's settings force this command, whatever the client asked for.
if [[ $# == 2 && $1 == -c && $2 == sv-ssh ]]; then
    over_ssh=yes
    if [[ ${SSH_ORIGINAL_COMMAND-} == 'sv-plan '* ]]; then set -- "${SSH_ORIGINAL_COMMAND#* }"; else supervised=''; fi
fi
if [[ -n $supervised ]]; then
    [[ $# == 1 && $1 =~ $id_pattern ]] || fail 'This account runs only confined sessions. Use sv.'
    directory=$sessions/${1:0:8}
    # The directory's name is only the start of the id, and a plan is carried out once.
    id=''
    if [[ -G $sessions && -f $directory/plan && ! -s $directory/holder ]]; then
        { read -r _ && read -r _ id; } <"$directory/session"
    fi
    [[ $id == "$1" ]] || fail "There is no plan $1."
    # Opening 8 first keeps 7 from waiting for a dead writer.
    # shellcheck disable=SC2094
    exec 3<"$directory/plan" 8<>"$directory/control" 7<"$directory/control" 8>&- 5>&2 2>>"$directory/report" || exit 1
else
    [[ -G $sessions && -f $sessions/standing ]] || fail 'sv: the sandbox is not ready. Run "sv doctor" on the host.'
    id=$(new_id) && report=$(mktemp /tmp/sv-report.XXXXXX) || exit 1
    directory=$sessions/logins/${id:0:8}
    # shellcheck disable=SC2094
    exec 3< <(LC_ALL=$client_locale standing_plan "$id" 3<"$sessions/standing" 2>/dev/null) 7</dev/null 5>&2 2>>"$report" 12<"$report"
    rm -f "$report"
    trap explain_failure EXIT
fi
echo entered >&2
sv_read_format || fail 'the plan is cut short, or has an unknown format'

# Carries out a step that is the same on every system. The steps are those of sandvault.plan.EntryStep.
carry_out_common_step() {
    case $sv_step in
    describe-login/2) make_login_directory "$1" "$2" || fail "cannot make $directory" ;;
    send-signal/*)
        kill -s "$@" 2>/dev/null
        echo started >&2
        exit 0
        ;;
    end-after/1) deadline=$((SECONDS + $1)) ;;
    refuse/1) fail "$1" ;;
    *) fail "the plan has the unknown step $sv_step" ;;
    esac
}

# Makes the session directory of a plain login, with the description $1 and the policy $2.
make_login_directory() (
    umask 022
    # Only the account can remove those of earlier logins.
    for other in "${directory%/*}"/*/holder; do
        if read -r holder _ <"$other" && ! kill -0 "$holder"; then rm -rf "${other%/*}"; fi
    done 2>/dev/null
    mkdir "$directory" && printf %s "$2" >"$directory/policy" && printf %s "$1" >"$directory/session"
)

# Names the process $1 as the one that all of the session's descend from. Without that, sv could not find or end it.
record_holder() {
    start_of "$1" && umask 022 && echo "$1 $start" >"$directory/holder"
}

await_go() {
    local word
    [[ -z $supervised ]] || { read -r word <&7 && [[ $word == go ]]; } || exit 1
}
