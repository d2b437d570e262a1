# shellcheck shell=bash disable=SC2153 # session.sh sets SV_GUEST.
# Runs a command in the user's shell, bash or zsh, after the start-up files. $1 is advice for a missing command.
sv_hint=$1
shift
sv_command=("$@")
set --
# A start-up file that ends or replaces the shell would skip the command, and report success.
trap 'echo "sv: a start-up file in $SHARED_WORKSPACE/user ended the shell, so nothing ran" >&2; builtin exit 1' EXIT
# While it waits for a child, bash drops an INT that the child does not die of too.
trap 'trap - INT EXIT; kill -INT $$' INT
# shellcheck disable=SC2317 # The start-up files call it.
exec() {
    if ((${BASH_SUBSHELL:-${ZSH_SUBSHELL:-0}})); then builtin exec "$@"; fi
    (($# == 0)) || echo "sv: passing over \`exec $1\` in a start-up file, which would skip the command" >&2
}
# Stdin and stdout are the command's.
# shellcheck source=src/main/resources/guest/dotfiles.sh
if [[ -t 0 ]]; then . "$SV_GUEST/dotfiles.sh" >&2; else . "$SV_GUEST/dotfiles.sh" </dev/null >&2; fi
unset -f exec
trap - EXIT
set -- "${sv_command[@]}"

sv_found=$(command -v -- "$1") || :
trap - INT
case $1 in */*) sv_link=$1 ;; *) sv_link='' sv_rest=$PATH: ;; esac
while [[ -z $sv_found && -n ${sv_rest-} && ! -L $sv_link ]]; do sv_link=${sv_rest%%:*}/$1 sv_rest=${sv_rest#*:}; done
if [[ -L $sv_link && ! -e $sv_link ]]; then "$SV_GUEST/explain-dead-symlink" "$sv_link" || exit; fi
case $1:$sv_found in
*/*:* | *:/* | *:alias\ *) exec -- "$@" ;;
*:) printf 'sv: %s: command not found%s\n' "$1" "$sv_hint" >&2 && exit 127 ;;
esac
# A builtin, or a function of the user's.
"$@"
