# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# Detached sessions, under logind's rules for what outlives a login.

# Starts a session that counts in the workspace's file $1, and prints its id.
detach_counter() { as_user "sv shell --detach -- $programs/count.sh $workspace/$1"; }

has_more_lines_than() { (($(wc -l <"$2") > $1)); }

# logind stops the user's manager 10 s after the last login.
stay_logged_out() {
    eventually has_no_login
    sleep 25
}

expect_progress() { eventually has_more_lines_than "$(wc -l <"$workspace/$1")" "$workspace/$1"; }

expect_running_and_end() {
    expect_equal "$(as_user 'sv ps --json' | jq -r --arg id "$1" '.[] | select(.id | startswith($id)).state')" running
    expect_success "sv kill $1"
    eventually has_ended "$1"
}

has_ended() { [[ $(recorded "$1" state) == ended ]]; }

expect_to_outlive_the_login() {
    local id
    id=$(detach_counter "$1")
    stay_logged_out
    expect_progress "$1"
    [[ ! -e $settings ]] || expect_equal "$(<"$(scope_of "$id")/memory.max")" 199999488
    expect_running_and_end "$id"
}

kill_user_processes_at_logout() {
    install -D /dev/stdin /run/systemd/logind.conf.d/kill.conf <<<$'[Login]\nKillUserProcesses=yes'
    trap 'loginctl disable-linger dev; rm /run/systemd/logind.conf.d/kill.conf; systemctl restart systemd-logind' EXIT
    systemctl restart systemd-logind
    # The control: logind now ends a process that has only left its terminal.
    as_user 'setsid sleep 4321 </dev/null >/dev/null 2>&1 & until pgrep -xf "sleep 4321"; do sleep 1; done'
    eventually has_no_process -xf 'sleep 4321'
}

check_a_detached_session_outlives_its_login() {
    expect_to_outlive_the_login plain
}

check_a_detached_session_with_a_memory_cap_outlives_its_login() {
    write_settings '[limits]' 'memory_mb = 200'
    expect_to_outlive_the_login capped
}

check_with_lingering_it_outlives_a_logout_that_kills_user_processes() {
    kill_user_processes_at_logout
    loginctl enable-linger dev
    expect_to_outlive_the_login lingering
    write_settings '[limits]' 'memory_mb = 200'
    expect_to_outlive_the_login lingering-capped
}

check_a_second_login_attaches_types_and_detaches() {
    local id
    id=$(as_user 'sv shell --detach -- sh -c "echo ready; read -r a; echo got \$a; read -r b; exit \$b"')
    open_terminal "sv attach $id"
    await_screen ready
    type_line typed
    await_screen 'got typed'
    terminal send-keys "C-\\"
    expect_terminal_status 0
    expect_equal "$(recorded "$id" state)" running
    open_terminal "sv attach $id"
    await_screen 'got typed'
    type_line 7
    eventually has_ended "$id"
    expect_equal "$(recorded "$id" status)" 7
}

check_a_timeout_ends_a_session_with_status_124() {
    expect_status 124 'sv shell --timeout 20s -- sh -c "echo started; exec sleep 600"'
    expect_output started
}
