# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# A reboot drops the id-mapped mounts and all of /run. These logins have no terminal, so sudo cannot ask for a password.

# Leaves a session running that has overwritten a file of the project.
start_session_to_interrupt() {
    as_user 'echo original >app/interrupted'
    as_user 'cd app && exec sv shell -- sh -c "printenv SV_SESSION_ID >interrupted; exec sleep infinity"' || true &
    eventually grep -q -- - /home/dev/app/interrupted
    cp /home/dev/app/interrupted "$state/interrupted-id"
    expect_equal "$(recorded "$(<"$state/interrupted-id")" state)" running
}

request_reboot() {
    cp /proc/sys/kernel/random/boot_id "$state/boot-id"
    echo "$1" >"$reboot_request"
}

expect_new_boot() {
    test -s "$state/boot-id"
    expect_failure cmp -s /proc/sys/kernel/random/boot_id "$state/boot-id"
}

# $1 is a regular expression for the state in the session's record.
expect_interrupted_session_to_be_undone() {
    local id
    id=$(<"$state/interrupted-id")
    expect_new_boot
    expect_equal "$(as_user 'sv ps --json' | jq length)" 0
    expect_success "sv log $id"
    [[ $(recorded "$id" state) =~ ^($1)$ ]]
    expect_equal "$(</home/dev/app/interrupted)" "$id"
    expect_success "cd app && sv undo --yes $id"
    expect_equal "$(</home/dev/app/interrupted)" original
}

check_one_session_has_ended_and_one_is_running_before_a_reboot() {
    expect_success "sv shell -- sh -c 'echo before >$workspace/kept'"
    as_user 'cd app && echo original >ended && sv shell -- sh -c "rm ended; printenv SV_SESSION_ID"' >"$state/ended-id"
    start_session_to_interrupt
    request_reboot 'systemctl reboot'
}

check_the_reboot_drops_the_mounts_and_no_unit_fails() {
    expect_new_boot
    expect_failure grep sandvault /proc/mounts
    expect_equal "$(systemctl is-system-running --wait)" running
}

check_the_workspace_works_after_the_reboot_without_a_password() {
    expect_success "sv shell -- sh -c 'echo after >>$workspace/kept'"
    expect_equal "$(<"$workspace/kept")" $'before\nafter'
}

check_the_session_that_the_reboot_interrupted_is_on_record_and_can_be_undone() {
    # systemd signals all of its processes at once, so the supervisor may or may not finish the record.
    expect_interrupted_session_to_be_undone 'ended|crashed'
}

check_a_session_from_before_the_reboot_can_be_undone() {
    test ! -e /home/dev/app/ended
    expect_success "cd app && sv undo --yes $(<"$state/ended-id")"
    expect_equal "$(</home/dev/app/ended)" original
}

check_the_project_takes_a_commit_and_passes_verify_after_the_reboot() {
    expect_success 'cd app && sv shell -- sh -c "echo changed >file && git commit -qm Second file"'
    expect_equal "$(as_user 'git -C app log -1 --format=%s')" Second
    expect_success 'cd app && sv verify'
}

check_a_session_is_running_before_a_reset() {
    start_session_to_interrupt
    # No process gets a signal. The sync keeps the result from depending on when the kernel last wrote to the disk.
    request_reboot 'sync; echo b >/proc/sysrq-trigger'
}

check_the_session_that_the_reset_interrupted_counts_as_crashed_and_can_be_undone() {
    expect_interrupted_session_to_be_undone crashed
    expect_success 'cd app && sv shell -- cat interrupted'
    expect_output original
}
