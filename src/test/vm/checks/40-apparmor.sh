# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# Only Ubuntu's kernel restricts user namespaces, so this shows that the profile loads and attaches, and not that it suffices.

pretend_to_restrict_user_namespaces() {
    mkdir /run/whole-proc /run/kernel
    # A session can mount a new /proc only while one is in full view.
    mount -t proc proc /run/whole-proc
    ln -s /run/whole-proc/sys/kernel/* /run/kernel/
    echo 1 >/run/kernel/apparmor_restrict_unprivileged_userns
    mount --bind /run/kernel /proc/sys/kernel
    trap 'umount --lazy /proc/sys/kernel /run/whole-proc' EXIT
}

check_the_apparmor_profile_loads_attaches_to_its_vault_and_unloads() {
    local profiles=/sys/kernel/security/apparmor/profiles label='cat /proc/self/attr/apparmor/current'
    expect_equal "$(as_user "sv shell -- $label")" unconfined
    pretend_to_restrict_user_namespaces
    expect_success_with_sudo 'sv --vault armor build'
    grep "^$account-armor " "$profiles"
    expect_equal "$(as_user "sv --vault armor shell -- $label")" "$account-armor (unconfined)"
    expect_equal "$(as_user "bwrap --dev-bind / / $label")" unconfined
    expect_success 'sv --vault armor verify'
    expect_success_with_sudo 'sv --vault armor uninstall --yes'
    expect_failure grep sandvault "$profiles"
}
