#!/bin/bash
# Runs as root at each boot of the guest. Carries on with the plan that scripts/lib/vm.sh has written, and reports each
# result on the second serial port.
set -euo pipefail
cd /opt/vm-test
# shellcheck source=src/test/vm/steps.sh
. ./steps.sh

# Debian's defaults stay, so the user needs a password for sudo.
prepare_machine() {
    echo "127.0.0.1 localhost $(uname -n)" >/etc/hosts
    useradd --create-home --shell /bin/bash --groups sudo dev
    chpasswd <<<"dev:$password"
    ssh-keygen -q -t ed25519 -N '' -f "$state/ssh-key"
    install -d -o dev -g dev -m 700 /home/dev/.ssh
    install -o dev -g dev -m 600 "$state/ssh-key.pub" /home/dev/.ssh/authorized_keys
    printf '%s\n' 'Host localhost' 'User dev' "IdentityFile $state/ssh-key" 'StrictHostKeyChecking no' \
        'UserKnownHostsFile /dev/null' 'LogLevel ERROR' >"$state/ssh-config"
    as_user 'git config --global user.name Dev && git config --global user.email dev@example.com
        mkdir -p .config/sandvault'
}

# In a shell of its own, because bash ignores `set -e` in a function whose status is tested.
run_check() {
    timeout --kill-after=10 900 bash -euE -o pipefail -c \
        ". ./steps.sh; . checks/$1; trap 'echo \"FAILED at \${BASH_SOURCE-}:\$LINENO: \$BASH_COMMAND\" >&2' ERR; $2" </dev/null
}

# Sessions that a failed check has left would make later checks fail too.
end_leftover_sessions() {
    # shellcheck disable=SC2016 # The user's shell expands it.
    as_user 'for id in $(sv ps --json | jq -r ".[].id"); do timeout 60 sv kill "$id"; done' || true
}

run_and_report() {
    local verdict=ok start=$SECONDS
    echo "=== $2"
    run_check "$@" || verdict=FAILED
    close_terminal
    rm -f "$settings"
    [[ $verdict == ok ]] || end_leftover_sessions
    echo "=== $verdict: $2"
    echo "$verdict $2 $((SECONDS - start))" >/dev/ttyS1
}

if [[ ! -d $state ]]; then
    mkdir "$state"
    prepare_machine
fi
while read -r file check; do
    [[ ! -e $state/$check.started ]] || continue
    touch "$state/$check.started"
    run_and_report "$file" "$check"
    [[ ! -e $reboot_request ]] || exec sh "$reboot_request"
done <plan
systemctl poweroff
