# shellcheck shell=bash disable=SC2034,SC2154 # guest/launch sets $sv_given, and reads the results.
# Reads the plan for an agent's start, whose steps are those of sandvault.plan.LauncherStep. For bash 3.2.

# To expand anything else would abort the caller's whole command, and with it the fallback.
sv_is_name() { [[ $1 == [A-Za-z_]* && $1 != *[!A-Za-z0-9_]* ]]; }

sv_no_argument_is() {
    local sv_word sv_known
    for sv_word in "${sv_given[@]}"; do
        for sv_known; do
            [[ $sv_word != "$sv_known" && $sv_word != "$sv_known="* ]] || return 1
        done
    done
}

sv_all_are_missing() {
    local sv_path
    for sv_path; do
        [[ ! -e $sv_path ]] || return 1
    done
}

# By the time of the last change, which no installer can set back. $1 is the plan.
sv_are_unchanged() {
    (($# == 1)) || [[ -z $(command -p find "${@:2}" -prune -cnewer "$1" 2>&1) ]]
}

sv_file_contains() {
    local sv_text sv_part
    [[ -f $1 && -r $1 ]] || return 1
    sv_text=$(<"$1")
    for sv_part in "${@:2}"; do
        [[ $sv_text == *"$sv_part"* ]] || return 1
    done
}

# Gathers what the plan $1 says, and does none of it. Fails if the plan is not whole, or if one of its conditions fails.
sv_read_plan() {
    # Matching bytes is several times as fast as matching characters.
    local LC_ALL=C sv_file=$1 sv_planned_in='' sv_index
    sv_command=() sv_variables=() sv_notes=() sv_started=() sv_notice=''
    sv_read_format || return 1
    while sv_read_step; do
        if [[ -n $sv_planned_in && ${sv_fields[*]} == *"$sv_planned_in"* ]]; then
            for sv_index in "${!sv_fields[@]}"; do
                sv_fields[sv_index]=${sv_fields[sv_index]//"$sv_planned_in"/${SV_SESSION_ID:0:8}}
            done
        fi
        set -- "${sv_fields[@]}"
        case $sv_step in
        planned-in/1) sv_planned_in=$1 ;;
        if-variable-is/2) sv_is_name "$1" && [[ ${!1-} == "$2" ]] ;;
        if-variable-ends-with/2) sv_is_name "$1" && [[ -n ${!1-} && ${!1} == *"$2" ]] ;;
        if-no-argument-is/*) sv_no_argument_is "$@" ;;
        if-missing/*) sv_all_are_missing "$@" ;;
        if-same-file/2) [[ $1 -ef $2 ]] ;;
        if-unchanged/*) sv_are_unchanged "$sv_file" "$@" ;;
        if-file-contains/*) sv_file_contains "$@" ;;
        announce/2) sv_started=("$@") ;;
        write-notes/2) sv_notes=("$@") ;;
        export/*) sv_variables+=("$@") ;;
        say/1) sv_notice=$1 ;;
        add-words/*) sv_command+=("$@") ;;
        add-argument/1) [[ -n $1 && $1 != *[!0-9]* && $1 != 0?* ]] && sv_command+=("${sv_given[$1]}") ;;
        add-all-arguments/0) sv_command+=("${sv_given[@]}") ;;
        end/0) return $((${#sv_command[@]} == 0)) ;;
        *) false ;;
        esac || return 1
    done
    return 1
}
