#!/bin/bash
# Starts the program of a session, which is confined by now. The plan is on descriptor 3, and its steps are those of
# sandvault.plan.SessionStep.
# Written for the bash 3.2 of macOS. Names begin with sv_, as the program's variables are exported from this shell.
export SV_GUEST=${0%/*}
# shellcheck source=src/main/resources/guest/read-step.sh
. "$SV_GUEST/read-step.sh"
sv_variables=()
sv_command=()

sv_say() { printf 'sv: %s\n' "$1" >&2; }

sv_fail() {
    sv_say "$1"
    exit 1
}

sv_refuse() { sv_fail "$1, so nothing ran"; }

# Stdin and stdout are a terminal, which stderr need not be.
sv_confirm() {
    local answer
    printf 'sv: %s [y/N] ' "$1"
    read -r answer || echo
    [[ $answer == [Yy] || $answer == [Yy][Ee][Ss] ]] || sv_fail 'nothing ran'
}

# bubblewrap follows symlinks in what it mounts, and another session might have put one there for a moment.
sv_read_mounts() {
    local device root point
    if [[ -z $sv_mounts_are_read ]]; then
        # Only Linux gets here, with a newer bash.
        declare -gA sv_mounts
        sv_mounts_are_read=yes
        # In one piece: `read` would seek in the file, whose lines move when another session renames a mount point.
        while read -r _ _ device root point _; do sv_mounts["$point"]=$device${root%/}; done <<<"$(</proc/self/mountinfo)"
    fi
    return 0
}

sv_require_mount_of() {
    [[ -n ${sv_mounts["$2"]} && (-z $1 || ${sv_mounts["$2"]} == "$1") ]] && return
    sv_refuse "$(printf %q "$2") changed while the sandbox was set up"
}

sv_carry_out() {
    case $sv_step in
    # The entry script has read this step, except in a nested session.
    format/1) [[ $1 == "$sv_plan_format" ]] || sv_refuse "the plan has the unknown format $1" ;;
    require-mount/2) sv_read_mounts && sv_require_mount_of "${sv_mounts["$1"]}${2#"$1"}" "$2" ;;
    require-mount-of/2) sv_read_mounts && sv_require_mount_of "$1" "$2" ;;
    # Set here, it counts this session's user namespace alone. It fails only where a lower limit is in force.
    limit-processes/1) ulimit -u "$1" 2>/dev/null ;;
    umask/1) umask "$1" ;;
    start-in/3) sv_start=$1 sv_start_error=$2 sv_start_notice=$3 ;;
    name-start-folder/1) sv_start_name=$1 ;;
    await-steps/1) sv_late_steps=$1 ;;
    stay-within/1) sv_project=$1 ;;
    say/1) sv_say "$1" ;;
    confirm/1) sv_confirm "$1" ;;
    refuse/1) sv_fail "$1" ;;
    explain-missing-command/1) sv_command_hint=$1 ;;
    set-up-home/2) sv_git_trust=$1 sv_git_identity=$2 ;;
    read-dotfiles/0) sv_dotfiles=yes ;;
    merge-streams/0) exec 2>&1 ;;
    start-browser/2) sv_browser=$1 sv_browser_sandbox=$2 ;;
    browser-port/1) sv_browser_port=$1 ;;
    start-relay/1) sv_relay=$1 ;;
    offer-containers/3) sv_containers=("$@") ;;
    make-folder/1) command -p mkdir -p "$1" ;;
    make-private-folder/1) [[ -d $1 ]] || (umask 077 && command -p mkdir -p "$1") ;;
    make-symlink/2) command -p ln -s "$2" "$1" ;;
    write-file/2) printf %s "$2" >"$1" ;;
    write-file-if-missing/2) [[ -e $1 || -L $1 ]] || printf %s "$2" >"$1" ;;
    set-variables/*) sv_variables+=("$@") ;;
    run/*) sv_command=("$@") ;;
    # The entry script adds this one, with what a plain SSH login asked for.
    run-in-shell/1) sv_shell_command=$1 ;;
    *) sv_refuse "the plan has the unknown step $sv_step" ;;
    esac
}

sv_carry_out_plan() {
    while sv_read_step && [[ $sv_step != end/0 ]]; do sv_carry_out "${sv_fields[@]}"; done
    [[ $sv_step == end/0 ]] || sv_refuse 'the plan is cut short'
}

sv_carry_out_plan
exec 3<&-

# bash would complain of a locale that is not installed, which is for the program to judge.
{ export "${sv_variables[@]}"; } 2>/dev/null
unset SHLVL

[[ -z $sv_relay ]] || "$SV_GUEST/relay" "$sv_relay" </dev/null >&2 || exit 1
[[ -z ${sv_containers[0]} ]] ||
    command -p perl "$SV_GUEST/containers/listen.pl" "${BASH_VERSINFO[5]}" "$SV_GUEST/containers/engine" "${sv_containers[@]}" </dev/null || exit 1
# The supervisor sends these once it has taken the snapshot. Nothing before this line may change the project.
[[ -z $sv_late_steps ]] || sv_carry_out_plan 3<"$sv_late_steps" || exit 1
# shellcheck source=src/main/resources/guest/home.sh
[[ -z $sv_git_trust ]] || . "$SV_GUEST/home.sh" </dev/null >&2

if ! cd -P "$sv_start" 2>/dev/null || [[ ! -r . ]]; then
    [[ -z $sv_start_error || -d $sv_start || -L $sv_start ]] || sv_fail "$sv_start_error"
    [[ -z $sv_project ]] || sv_refuse "the sandbox cannot enter $(printf %q "$sv_start")"
    [[ -z $sv_start_notice ]] || sv_say "$sv_start_notice"
    cd "$SHARED_WORKSPACE" 2>/dev/null || cd "$HOME" || exit 1
fi

# A symlink on the way may lead elsewhere in here than on the host, or have changed since the snapshot.
sv_folder=$PWD
until [[ -z $sv_project || ${sv_folder:-/} -ef $sv_project ]]; do
    [[ -n $sv_folder ]] || sv_refuse "$(printf %q "$sv_start") leads out of the project"
    sv_folder=${sv_folder%/*}
done
[[ ! $sv_start_name -ef . ]] || cd -L "$sv_start_name" || exit 1
unset OLDPWD

# It is on PATH from the start, so that a tool runs as soon as it is installed.
[[ -d $HOME/.local/bin ]] || mkdir -p "$HOME/.local/bin"

if [[ -n $sv_browser ]]; then
    sv_program=$(exec /bin/sh -c 'echo "$PPID"')
    # shellcheck source=/dev/null
    SV_BROWSER_ENDPOINT=$(. "$SV_GUEST/path.sh" && "$SV_GUEST/browser" "$sv_browser" "$sv_program" "$sv_browser_sandbox" "${sv_browser_port:-0}" </dev/null) || exit 1
    export SV_BROWSER_ENDPOINT
fi

# What a plain SSH login asked for. sshd's built-in sftp would have run outside the sandbox.
if [[ $sv_shell_command == internal-sftp* ]]; then
    for sv_file in /usr/{lib,libexec}/{openssh/,ssh/,}sftp-server; do
        [[ ! -x $sv_file ]] || sv_shell_command=$sv_file${sv_shell_command#internal-sftp}
        [[ $sv_shell_command == internal-sftp* ]] || break
    done
fi
[[ -z $sv_shell_command ]] || sv_command=("$SHELL" -c "$sv_shell_command")

sv_become() {
    # A trap that is due when the program starts would never run.
    trap - INT
    exec -- "$@"
}

[[ -n $sv_dotfiles ]] || sv_become "${sv_command[@]}"
if ((${#sv_command[@]} == 0)); then
    [[ $SHELL != */zsh ]] || SV_STARTING=yes ZDOTDIR=$SV_GUEST/zsh sv_become "$SHELL"
    SV_STARTING=yes BASH_ENV=$SV_GUEST/dotfiles.sh sv_become "$SHELL" --rcfile "$SV_GUEST/dotfiles.sh"
fi

# A shell in between is needed only for start-up files and builtins.
sv_path=$PATH
# shellcheck source=src/main/resources/guest/path.sh
. "$SV_GUEST/path.sh"
for sv_file in "$SHARED_WORKSPACE"/user/.{zshenv,zprofile,zshrc,bash_profile,bash_login,profile,bashrc}; do
    [[ ! -f $sv_file ]] || sv_needs_shell=yes
done
if [[ -z $sv_needs_shell ]] && { [[ ${sv_command[0]} == */* && -e ${sv_command[0]} ]] || type -P -- "${sv_command[0]}" >/dev/null; }; then
    SV_PATH=$PATH sv_become "${sv_command[@]}"
fi
PATH=$sv_path
# shellcheck disable=SC2016 # That shell expands it.
SV_STARTING=yes sv_become "$SHELL" -c '. "$SV_GUEST/command.sh"' "${SHELL##*/}" "${sv_command_hint:+. $sv_command_hint}" \
    "${sv_command[@]}"
