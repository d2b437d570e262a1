# shellcheck shell=bash disable=SC2154 # scripts/bench sets the variables.
# The proxy beside srt's. The server is in a network of its own, on a cable from another that holds the user.

far_address=10.77.0.2

bench_proxy() { on_cable measure_proxy; }

# Runs the function $1 in a subshell, so that the cable and its clean-up stay there.
on_cable() {
    set +e
    (set -e && lay_cable && "$1")
    # shellcheck disable=SC2181 # As a condition the subshell would go on after an error.
    (($? == 0)) || missed=1
    set -e
}

measure_proxy() {
    local sv_run srt_run times
    install_srt
    cp scripts/lib/proxy-load.js "$tools/"
    printf '{"network":{"allowedDomains":["%s"],"deniedDomains":[]},"filesystem":{"denyRead":[],"allowWrite":[],"denyWrite":[]}}' \
        bench.test >"$scratch/srt.json"
    serve_far "$tools/proxy-load.js" serve "$far_address"
    sv_run=("$sv" --allow bench.test shell --) srt_run=("$srt" --settings "$scratch/srt.json" --)

    times=$(medians sv "${sv_run[*]} true" srt "${srt_run[*]} true")
    compare 'Start with an allow-list, ms' "$(sed -n 's/^sv,//p' <<<"$times")" "$(sed -n 's/^srt,//p' <<<"$times")" '<= 0.7'
    in_turns 'Download of 1 GB, MB/s' 1e6 curl -sfp -o /dev/null -w '%{speed_download}\n' http://bench.test/large
    in_turns 'New connections a second' 1 "$tools/node" "$tools/proxy-load.js" rate bench.test

    # shellcheck disable=SC2016 # The session's shell expands it.
    as_user "${sv_run[@]}" sh -c '"$0/node" "$0/proxy-load.js" rate bench.test >/dev/null
        curl -sfp -o /dev/null http://bench.test/large; "$0/node" "$0/proxy-load.js" burst bench.test; exec sleep 2' "$tools" | {
        read -r answered
        judge 'Of 500 connections at once, answered' "$answered" '== 500'
        judge 'Supervisor after all three, peak resident MB' "$(peak_mb java)" '< 150'
        exit "$missed"
    }
}

# Sets $tools, a folder that sessions can read, and has as_user enter the near network.
lay_cable() {
    tools=$(mktemp -d /opt/sandvault-bench.XXXXXX)
    chmod 755 "$tools"
    cp "$(node -p process.execPath)" "$tools/node"
    printf '127.0.0.1 localhost %s\n%s bench.test\n' "$(uname -n)" "$far_address" >"$scratch/hosts"
    unshare --net --mount sleep infinity &
    near=$!
    unshare --net sleep infinity &
    far=$!
    trap 'kill "$near" "$far" ${server-}; rm -rf "$tools"' EXIT
    sleep 0.2
    user_place=(nsenter --target "$near" --net --mount "--wd=$home")
    "${user_place[@]}" sh -ec "mount --bind $scratch/hosts /etc/hosts; ip link set lo up
        ip link add name near type veth peer name far netns $far; ip address add 10.77.0.1/24 dev near; ip link set near up"
    nsenter --target "$far" --net sh -ec "ip address add $far_address/24 dev far; ip link set far up"
}

# Runs a server of Node.js in the far network, and waits for its first line.
serve_far() {
    exec 3< <(exec nsenter --target "$far" --net "$tools/node" "$@")
    server=$!
    read -r _ <&3
}

# Runs a command that prints a figure in each sandbox in turn. $1 names the figure, and $2 is its unit.
in_turns() {
    local name=$1 unit=$2 ours=() theirs=()
    shift 2
    for _ in 1 2 3 4 5; do
        ours+=("$(as_user "${sv_run[@]}" "$@")")
        theirs+=("$(as_user "${srt_run[@]}" "$@")")
    done
    compare "$name" "$(median "$unit" "${ours[@]}")" "$(median "$unit" "${theirs[@]}")" '>= 1'
}
