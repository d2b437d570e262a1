# shellcheck shell=bash disable=SC2034 # The checks use the variables.
# What the checks are written in. They run as root in the guest, and act as the user dev through sshd on its loopback
# interface, so that each command has a login session of logind's.

state=/var/lib/vm-test
# A check writes a command here, with which the runner restarts the machine once it has reported the result.
reboot_request=/run/vm-test-reboot
password=made-up-password
settings=/home/dev/.config/sandvault/config.toml
workspace=/srv/sandvault/dev/shared
account=sandvault-dev
programs=/opt/vm-test/in-session

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Runs the shell command $1 in a new login without a terminal.
as_user() {
    echo "[$SECONDS s] dev\$ $1" >&2
    ssh -n -F "$state/ssh-config" localhost "$1"
}

# Like as_user, but expects the status $1, and sets $output to both streams.
expect_status() {
    local status=0
    output=$(as_user "exec 2>&1; $2") || status=$?
    echo "$output"
    [[ $status == "$1" ]] || fail "the status is $status, not $1"
}

expect_success() { expect_status 0 "$1"; }

expect_output() { [[ $output == *"$1"* ]] || fail "the output lacks: $1"; }

expect_no_output() { [[ $output != *"$1"* ]] || fail "the output has: $1"; }

expect_equal() { [[ $1 == "$2" ]] || fail "expected '$2', but got '$1'"; }

# `set -e` ignores a command that is negated with `!`.
expect_failure() { if "$@"; then fail "this should have failed: $*"; fi; }

# Repeats a command until it succeeds. The limit is generous, because emulation is slow.
eventually() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || fail "this never succeeded: $*"
        sleep 1
    done
}

# The runner removes the settings after each check.
write_settings() { printf '%s\n' "$@" | install -o dev -g dev -m 600 /dev/stdin "$settings"; }

# Prints the field $2 of the record of the session $1.
recorded() { as_user "sv log --json $1" | jq -r ".[0].$2"; }

has_no_process() { ! pgrep "$@" >/dev/null; }

has_no_login() { has_no_process --uid dev sshd; }

user_manager_has_stopped() { [[ $(systemctl is-active "user@$(id -u dev).service") == inactive ]]; }

# Runs the shell script $1 in a session in the workspace, in a login that stays open. Sets $session to its id.
start_session() {
    local started=/tmp/started-session
    rm -f "$started"
    as_user "sv shell -- sh -c $(printf %q "printenv SV_SESSION_ID; $1")" >"$started" || true &
    session_login=$!
    eventually test -s "$started" -o ! -e "/proc/$session_login"
    read -r session <"$started" || fail 'the session did not start'
}

end_session() {
    expect_success "sv kill $session"
    wait "$session_login"
}

# Prints the directory of the control group of the session $1.
scope_of() { find /sys/fs/cgroup -name "sandvault-${1:0:8}.scope" | grep .; }

terminal() { tmux -L vm-test "$@"; }

# Starts the shell command $1 in a new login with a terminal. Its last line on the screen is "exit status N.".
open_terminal() {
    close_terminal
    echo "[$SECONDS s] dev\$ $1 # on a terminal" >&2
    # shellcheck disable=SC2016 # The terminal's shell expands it.
    terminal new-session -d -x 200 -y 50 sh -c 'ssh -t -F "$0" localhost "$1"; echo "exit status $?."; exec sleep infinity' \
        "$state/ssh-config" "$1"
}

screen_text() { terminal capture-pane -p -J -S - | grep .; }

screen_matches() { [[ $(screen_text) =~ $1 ]]; }

# Waits until the screen matches the regular expression $1, or the command has ended without that.
await_screen() {
    eventually screen_matches "$1|exit status [0-9]+\."
    screen_matches "$1" || fail "the screen does not match: $1"
}

type_line() { terminal send-keys -l "$1" \; send-keys Enter; }

give_sudo_password() {
    await_screen '\[sudo.*[Pp]assword'
    type_line "$password"
}

# Waits for the terminal's command to end with the status $1, and sets $output to the screen.
expect_terminal_status() {
    await_screen "exit status $1\."
    output=$(screen_text)
    close_terminal
}

# Copies the screen to the log, and hangs up.
close_terminal() {
    local server
    server=$(terminal display-message -p '#{pid}' 2>/dev/null) || return 0
    screen_text || true
    terminal kill-server
    tail --pid="$server" --sleep-interval=0.1 -f /dev/null
}

# Runs the shell command $1, which has to ask for the sudo password once, and to succeed.
expect_success_with_sudo() {
    open_terminal "$1"
    give_sudo_password
    expect_terminal_status 0
}

# Lists the machine's files, with the checksums of those in /etc. It leaves out what logins, dpkg and the checks change.
list_system_files() {
    find / -xdev -regextype posix-extended -regex "/home/dev|/root|/var/(log|tmp|cache|backups|lib/(vm-test|dpkg|apt|sudo|systemd))|/etc/[a-z]+-" \
        -prune -o -path '/etc/*' -type f -exec md5sum {} + -o -print | sort
}
