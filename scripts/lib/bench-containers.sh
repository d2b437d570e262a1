# shellcheck shell=bash disable=SC2034,SC2154 # scripts/bench and bench-host.sh set and use the variables.
# Containers in a session, beside the same user's rootless Podman outside. Source it after bench-host.sh.
# shellcheck source=scripts/lib/other-releases.sh
. scripts/lib/other-releases.sh
# shellcheck source=scripts/lib/container-images.sh
. scripts/lib/container-images.sh

container_image=localhost:5000/busybox

# Starts the registry in namespaces of its own, and makes them the user's place. They get what rootless Podman needs and a
# machine may lack: a tun device that users can open, a runtime folder, and no mix of cgroup versions.
enter_registry_namespaces() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare --net --mount sh -ec 'ip link set lo up
        mount -t tmpfs -o dev,mode=755 tmpfs /dev/net && mknod -m 666 /dev/net/tun c 10 200
        [ -e /sys/fs/cgroup/cgroup.controllers ] || mount -t tmpfs tmpfs /sys/fs/cgroup
        exec "$0" 127.0.0.1:5000' "$container_images/serve" &
    registry=$!
    until nsenter --net --target "$registry" socat /dev/null TCP:127.0.0.1:5000 2>/dev/null; do
        kill -0 "$registry"
        sleep 0.1
    done
    user_place=(nsenter --net --mount --target "$registry" "--wdns=$home")
}

# Podman outside gets the session's runtime, storage driver and cgroup setting, so that the sandbox is the difference.
configure_podman_outside() {
    as_user mkdir -p .config/containers
    # shellcheck disable=SC2016 # The user's shell expands it.
    local write='printf "%s\n" "$@" >".config/containers/$0"'
    as_user sh -c "$write" containers.conf '[containers]' "cgroups = 'disabled'" "log_driver = 'k8s-file'" \
        '[engine]' "runtime = 'crun'" "cgroup_manager = 'cgroupfs'" "events_logger = 'file'" '[network]' "network_backend = 'netavark'"
    as_user sh -c "$write" storage.conf '[storage]' "driver = 'overlay'"
}

# Prints the median in ms of the command $1, as hyperfine measures it behind the words $2...
time_command() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    as_user "${@:2}" sh -c 'csv=$(mktemp) && hyperfine --export-csv "$csv" "$@" && cat "$csv" && rm "$csv"' sh \
        --shell=none --warmup 2 --runs "$(((${RUNS:-40} + 4) / 5))" --style none "$1" |
        awk -F, 'END { print $4 * 1000 }'
}

bench_containers() {
    local times inside=() outside=() session=("$sv" --vault containers shell --containers --)
    have apt-get || fail 'the container images are built with apt'
    require_container_engine
    require_container_images
    as_user "$sv" --vault containers build --containers >&2
    enter_registry_namespaces
    configure_podman_outside
    as_user podman pull --quiet --tls-verify=false "$container_image" >/dev/null
    as_user "${session[@]}" docker pull --quiet "$container_image" >/dev/null
    for _ in 1 2 3 4 5; do
        outside+=("$(time_command "podman run --rm $container_image true")")
        inside+=("$(time_command "docker run --rm $container_image true" "${session[@]}")")
    done
    compare 'docker run of a cached image, beside rootless Podman outside, ms' \
        "$(median 1 "${inside[@]}")" "$(median 1 "${outside[@]}")" '<= 1.3'
    times=$(medians without "$sv --vault containers shell -- true" unused "${session[*]} true" \
        used "${session[*]} docker run --rm $container_image true")
    compare 'Launch with containers that it does not use, beside one without, ms' "$(figure unused)" "$(figure without)" '<= 1.2'
    echo "A whole session that runs one container, median ms: $(figure used)"
    # This also ends the process that holds Podman's namespaces.
    as_user podman system reset --force >/dev/null
    as_user podman system migrate
    user_place=()
    kill "$registry"
    registry=''
    as_user "$sv" --vault containers uninstall --yes >&2
}
