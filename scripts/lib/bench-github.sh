# shellcheck shell=bash disable=SC2154 # scripts/bench sets the variables.
# A large push through the gateway to GitHub, beside a direct one. The server is git's own, behind TLS, on the cable of bench-proxy.sh.

bench_push() { on_cable measure_push; }

measure_push() {
    local repository=/srv/sandvault/$user/shared/push round direct=() gateway=() peaks=() seconds
    # shellcheck disable=SC2016 # The user's shell expands it.
    local push='TIMEFORMAT=%R; { time git -C "$0" push --quiet https://bench.test/acme/app.git HEAD:refs/heads/sv/large 2>&3; } 3>&2 2>&1'
    openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench.test -addext subjectAltName=DNS:bench.test \
        -keyout "$scratch/key.pem" -out "$tools/certificate.pem" 2>/dev/null
    serve_far "$PWD/scripts/lib/git-server.js" "$far_address" "$scratch/served" "$scratch/key.pem" "$tools/certificate.pem"
    # Data that does not compress, in a pack that git can send as it is, is the least work for git and so the hardest case.
    # shellcheck disable=SC2016
    as_user sh -ec 'git init --quiet "$0"; cd "$0"; head -c 500000000 /dev/urandom | split -b 1000000 -a 3
        git -c core.compression=0 -c core.bigFileThreshold=1 add .; git -c user.email=bench@example.com commit --quiet -m Large
        git config core.bigFileThreshold 1; rm x???
        mkdir -p ~/push-settings/sandvault
        printf "%s\n" [github] "url = \"https://bench.test\"" "origin = \"acme/app\"" "env = \"TOKEN\"" >~/push-settings/sandvault/config.toml' "$repository"

    for round in 1 2 3 4 5; do
        new_served_repository
        direct+=("$(as_user env "GIT_SSL_CAINFO=$tools/certificate.pem" GIT_CONFIG_COUNT=1 \
            GIT_CONFIG_KEY_0=http.extraHeader GIT_CONFIG_VALUE_0='Authorization: Basic made-up' bash -c "$push" "$repository")")
        new_served_repository
        # With an allow-list, as in a project, the push also crosses the relay out of the network namespace.
        exec 4< <(as_user env "SSL_CERT_FILE=$tools/certificate.pem" "XDG_CONFIG_HOME=$home/push-settings" \
            TOKEN=made-up-token-for-the-bench "$sv" --allow other.test shell -- bash -c "$push && exec sleep 1" "$repository")
        read -r seconds <&4
        gateway+=("$seconds") peaks+=("$(peak_mb java)")
        cat <&4
        git --git-dir "$scratch/served/acme/app.git" show-ref --quiet sv/large || fail "push $round did not arrive"
    done
    compare 'Push of 500 MB through the gateway, beside a direct one, ms' \
        "$(median 0.001 "${gateway[@]}")" "$(median 0.001 "${direct[@]}")" '<= 1.3'
    judge 'Supervisor during that push, peak resident MB' "$(printf '%s\n' "${peaks[@]}" | sort -g | tail -n 1)" '< 150'
    as_user rm -rf "$repository"
}

new_served_repository() {
    rm -rf "$scratch/served"
    git init --quiet --bare "$scratch/served/acme/app.git"
    sync
}
