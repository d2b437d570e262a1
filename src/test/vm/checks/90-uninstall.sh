# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# Removal, compared with the list of files from before the installation.

expect_no_scopes() { expect_equal "$(find /sys/fs/cgroup -name 'sandvault-*')" ''; }

check_uninstalling_a_vault_ends_its_detached_session() {
    local id uid
    expect_success_with_sudo 'sv --vault busy build'
    uid=$(id -u "$account-busy")
    write_settings '[limits]' 'memory_mb = 200'
    id=$(as_user 'sv --vault busy shell --detach -- sleep infinity')
    scope_of "$id"
    eventually pgrep --uid "$uid" --exact sleep
    expect_success_with_sudo 'sv --vault busy uninstall --yes'
    has_no_process --uid "$uid"
    eventually has_no_process --uid dev 'tmux|java'
    expect_no_scopes
}

check_uninstall_removes_the_account_and_its_mounts() {
    expect_success "sv shell -- sh -c 'echo mine >$workspace/mine'"
    grep -q sandvault /proc/mounts
    expect_success_with_sudo 'sv uninstall --all --yes'
    expect_failure getent passwd "$account"
    expect_failure grep sandvault /proc/mounts
    test ! -e /run/sandvault
    expect_no_scopes
}

check_only_the_files_of_the_user_are_left_once_the_package_is_purged() {
    dpkg --purge sandvault
    expect_equal "$(<"$workspace/mine")" mine
    expect_success 'git -C app fsck'
    expect_equal "$(find "$workspace" /home/dev ! -user dev)" ''
    rm -r "$workspace"
    list_system_files | diff <(printf '%s\n' /srv/sandvault{,/dev} | sort - "$state/files-before") -
}
