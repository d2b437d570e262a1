# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# Containers with Podman 5 and pasta, under cgroup v2 and AppArmor. The registry is on the guest's loopback interface.

busybox=localhost:5000/busybox
restricted='--allow allowed.test --reach 5000'

# Does the work $2 in a session with the options $1, and expects the output $3.
expect_work() {
    expect_success "sv shell --containers $1 -- $programs/use-containers.sh $2"
    expect_output "$3"
}

expect_postgres() {
    expect_work "$1" postgres $'answer 42\nthe owner is postgres'
    expect_equal "$(find "$workspace" ! -user dev)" ''
    expect_success "ls $workspace/containers.*/data/PG_VERSION && rm -r $workspace/containers.*"
}

check_the_first_session_with_containers_asks_for_one_password() {
    systemd-run --unit registry /opt/vm-test/containers/serve 127.0.0.1:5000
    eventually curl -fs localhost:5000/v2/
    expect_failure grep "^$account:" /etc/subuid
    expect_success_with_sudo "sv shell --containers -- docker run --rm $busybox echo in a container"
    expect_output 'in a container'
    grep "^$account:" /etc/subuid
}

check_postgres_runs_in_a_restricted_network() { expect_postgres "$restricted"; }

check_postgres_runs_in_an_open_network() { expect_postgres ''; }

check_compose_runs_two_services_in_a_restricted_network() { expect_work "$restricted" compose 'answer 42'; }

check_compose_runs_two_services_in_an_open_network() { expect_work '' compose 'answer 42'; }

check_an_image_is_built_in_a_restricted_network() { expect_work "$restricted" build 'copied and changed'; }

check_an_image_is_built_in_an_open_network() { expect_work '' build 'copied and changed'; }

check_testcontainers_works_in_a_restricted_network() { expect_work "$restricted" testcontainers '# pass 1'; }

check_testcontainers_works_in_an_open_network() { expect_work '' testcontainers '# pass 1'; }

check_a_container_reaches_only_the_ports_that_the_session_can() {
    local reach_sshd="docker run --rm $busybox sh -c 'echo started; nc -w 20 10.0.2.2 22 </dev/null'"
    expect_success "sv shell --containers -- $reach_sshd"
    expect_output SSH-2.0
    expect_status 1 "sv shell --containers $restricted -- $reach_sshd"
    expect_output started
    expect_no_output SSH-2.0
}

check_a_container_in_a_restricted_network_reaches_the_proxy_and_an_opened_port() {
    expect_work "$restricted" reach $'{}403\n{}403\n{}403'
}

check_verify_passes_from_a_privileged_container() {
    write_settings '[limits]' 'memory_mb = 1000'
    expect_success 'sv verify --containers'
    expect_success 'cd app && sv verify --containers'
}

check_the_memory_cap_holds_in_a_privileged_container() {
    local hold="docker run --rm --privileged --volume /:/host $busybox chroot /host /bin/sh -c 'PATH=/usr/bin; mount -t proc proc /proc; $programs/hold-memory.sh 3 200'"
    expect_success "sv shell --containers -- $hold"
    expect_output '3 of 3 are alive'
    write_settings '[limits]' 'memory_mb = 600'
    expect_success "sv shell --containers -- $hold"
    expect_output '2 of 3 are alive'
    expect_output 'memory cap'
}

check_a_kill_of_sv_leaves_no_container_mount_or_helper() {
    local mounts scope
    mounts=$(grep -c sandvault /proc/mounts)
    write_settings 'containers = true' '[limits]' 'memory_mb = 1000'
    start_session "docker run --publish 18080:80 --user postgres $busybox sleep 86400"
    eventually pgrep --full --exact 'sleep 86400'
    scope=$(scope_of "$session")
    pgrep --full --exact 'sleep 86400' --cgroup "${scope#/sys/fs/cgroup}"
    kill -KILL "$(pgrep --uid dev --exact java)"
    eventually has_no_process --uid "$account"
    eventually has_no_process --full --exact 'sleep 86400'
    expect_equal "$(grep -c sandvault /proc/mounts)" "$mounts"
    expect_success "sv shell -- docker run --rm $busybox echo it starts again"
    expect_output 'it starts again'
}
