# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# From a new machine to the first session in a project. The other topics use that project, ~/app.

check_the_guest_has_logind_cgroup_v2_and_apparmor_but_no_network() {
    expect_equal "$(stat --file-system --format=%T /sys/fs/cgroup)" cgroup2fs
    expect_equal "$(cat /sys/module/apparmor/parameters/enabled)" Y
    systemctl is-active apparmor.service
    expect_equal "$(ls /sys/class/net)" lo
    expect_success 'cat /proc/self/cgroup; systemctl --user is-active default.target'
    expect_output "/user-$(id -u dev).slice/session-"
    expect_status 1 'sudo -n true'
    expect_output 'a password is required'
}

check_the_package_installs() {
    list_system_files >"$state/files-before"
    dpkg --install /opt/vm-test/sandvault.deb
    expect_success 'sv --version'
    expect_output "$(dpkg-query --show --showformat='${Version}' sandvault)"
}

check_the_first_run_makes_a_project_with_one_question_and_one_password() {
    # A script stands in for the agent, which the guest cannot download.
    printf '%s\n' '#!/bin/sh' 'echo "the agent is $(id -un) in $PWD"' 'echo work >by-agent' |
        install -m 755 /dev/stdin /usr/local/bin/claude
    trap 'rm /usr/local/bin/claude' EXIT
    as_user 'git init -q app && cd app && echo original >file && git add file && git commit -qm First && echo TOKEN=made-up >.env'
    open_terminal 'cd app && sv claude'
    await_screen 'Work in this project'
    type_line ''
    give_sudo_password
    expect_terminal_status 0
    expect_output "the agent is $account in /home/dev/app"
    expect_equal "$(stat --format=%U /home/dev/app/by-agent)" dev
}

check_a_session_reads_the_project_but_not_its_secret_or_the_home() {
    local read='cat file .env /home/dev/.ssh/authorized_keys'
    expect_success "cd app && $read"
    expect_output TOKEN=made-up
    expect_output ssh-ed25519
    expect_status 1 "cd app && sv shell -- $read"
    expect_output original
    expect_no_output TOKEN=made-up
    expect_no_output ssh-ed25519
}

check_verify_passes_in_the_workspace_and_in_the_project() {
    expect_success 'sv verify'
    expect_success 'cd app && sv verify'
}

check_doctor_finds_no_problem() {
    expect_success 'cd app && sv doctor'
}

check_init_restricts_the_network_unless_it_is_told_not_to() {
    local reach_sshd='bash -c "echo started; head -n 1 </dev/tcp/127.0.0.1/22"'
    as_user 'git init -q restricted && git init -q open'
    expect_success_with_sudo 'sv init --yes restricted && sv init --yes --open open'
    expect_success "cd open && sv shell -- $reach_sshd"
    expect_output SSH-2.0
    expect_status 1 "cd restricted && sv shell -- $reach_sshd"
    expect_output started
    expect_output 'Connection refused'
}
