# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# Debian installs sudo-rs beside sudo. These checks give it sudo's name, as Ubuntu does.

use_sudo_rs() {
    mount --bind /usr/bin/sudo-rs /usr/bin/sudo
    mount --bind /usr/bin/visudo-rs /usr/sbin/visudo
    trap 'umount --lazy /usr/bin/sudo /usr/sbin/visudo' EXIT
    expect_success 'sudo --version'
    expect_output sudo-rs
}

check_sudo_rs_builds_the_sandbox_and_verify_passes() {
    use_sudo_rs
    expect_success_with_sudo 'sv build --rebuild'
    expect_success 'cd app && sv verify'
}

check_sudo_rs_passes_on_the_streams_and_the_exit_status() {
    use_sudo_rs
    expect_status 7 'echo piped | sv shell -- sh -c "echo \$(cat) to \$(id -un); exit 7"'
    expect_output "piped to $account"
}

check_sudo_rs_passes_on_typing_and_ctrl_c() {
    use_sudo_rs
    open_terminal 'exec sv shell -- sh -c "echo ready; read -r line; echo got \$line; exec sleep infinity"'
    await_screen ready
    type_line typed
    await_screen 'got typed'
    terminal send-keys C-c
    expect_terminal_status 130
}
