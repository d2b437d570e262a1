# shellcheck shell=bash disable=SC2154,SC2016 # steps.sh sets the variables, and the user's shell expands the commands.
# The caps on memory and processor time, as systemd and the kernel enforce them.

# Any two of these processes fit under the cap, and three do not.
hold_three="$programs/hold-memory.sh 3 80"

cap_memory() { write_settings '[limits]' 'memory_mb = 200' "$@"; }

# Prints the number $2 of the file $1, which has a name and a number on each line.
counter() { awk -v name="$2" '$1 == name { print $2 }' "$1"; }

check_without_a_cap_three_processes_hold_240_mb() {
    expect_success "sv shell -- $hold_three"
    expect_output '3 of 3 are alive'
    expect_no_output 'memory cap'
}

check_the_memory_cap_holds_for_the_sum_and_the_rest_of_the_session_lives_on() {
    cap_memory
    expect_success "sv shell -- sh -c 'printenv SV_SESSION_ID >$workspace/id; $hold_three'"
    expect_output '2 of 3 are alive'
    expect_output 'memory cap'
    expect_equal "$(recorded "$(<"$workspace/id")" oom_kills)" 1
}

check_the_session_and_the_notify_command_are_told_of_a_kill() {
    as_user 'printf "#!/bin/sh\ncat >>/home/dev/events\n" >notify && chmod +x notify'
    cap_memory '[notify]' 'command = ["/home/dev/notify"]'
    start_session "$hold_three; until grep 'memory cap' \$SV_AGENT_CHANNEL/notices >$workspace/notice; do sleep 1; done; sleep infinity"
    eventually grep -s 'memory cap' "$workspace/notice"
    eventually grep -s '"event":"memory"' /home/dev/events
    expect_equal "$(jq -r 'select(.event == "memory").session' /home/dev/events)" "$session"
    end_session
}

check_sv_names_the_cap_when_it_kills_the_main_program() {
    cap_memory
    expect_status 137 'sv shell -- perl -e '\''$| = 1; print "started\n"; vec($bytes, 300e6, 8) = 1'\'
    expect_output started
    expect_output 'memory cap'
}

check_the_cpu_cap_throttles_and_a_memory_cap_alone_does_not() {
    local spin='yes >/dev/null & yes >/dev/null' scope
    write_settings '[limits]' 'cpus = 0.5'
    start_session "$spin"
    scope=$(scope_of "$session")
    expect_equal "$(<"$scope/cpu.max")" '50000 100000'
    expect_equal "$(pgrep --count --exact yes --cgroup "${scope#/sys/fs/cgroup}")" 2
    (($(percent_of_a_cpu "$scope") <= 60))
    (($(counter "$scope/cpu.stat" nr_throttled) > 0))
    end_session
    cap_memory
    start_session "$spin"
    (($(percent_of_a_cpu "$(scope_of "$session")") > 60))
    end_session
}

# Prints what the control group $1 uses in the next five seconds.
percent_of_a_cpu() {
    local start=${EPOCHREALTIME/./} used
    used=$(counter "$1/cpu.stat" usage_usec)
    sleep 5
    used=$(($(counter "$1/cpu.stat" usage_usec) - used))
    echo $((used * 100 / (${EPOCHREALTIME/./} - start))) | tee /dev/stderr
}

check_the_user_can_raise_the_caps_but_the_session_cannot() {
    local scope limits
    cap_memory 'cpus = 1'
    start_session "cd $workspace; until [ -s scope ]; do sleep 1; done; $programs/raise-caps.sh \$(cat scope) >tries 2>&1; sleep infinity"
    scope=$(scope_of "$session")
    # The kernel rounds the cap down to whole pages.
    limits=$'199999488\n0\n100000 100000'
    as_user "echo $scope >$workspace/scope"
    eventually grep -s 'tried all' "$workspace/tries"
    cat "$workspace/tries"
    expect_failure grep worked "$workspace/tries"
    expect_equal "$(cat "$scope"/{memory.max,memory.swap.max,cpu.max})" "$limits"
    expect_success "$programs/raise-caps.sh $scope"
    expect_output $'worked: memory.max\nworked: cpu.max\nworked: systemctl'
    end_session
    eventually test ! -e "$scope"
}

check_verify_passes_with_both_caps() {
    cap_memory 'cpus = 1'
    expect_success 'cd app && sv verify'
}

check_the_kernel_prefers_to_kill_a_session_when_the_machine_runs_out_of_memory() {
    expect_equal "$(as_user 'cat /proc/self/oom_score_adj')" 0
    expect_equal "$(as_user 'sv shell -- cat /proc/self/oom_score_adj')" 1000
}

check_a_capped_launch_is_refused_without_a_user_manager() {
    local launch=(runuser -u dev -- env --chdir="$workspace" sv shell -- touch ran) status=0
    eventually user_manager_has_stopped
    cap_memory
    output=$("${launch[@]}" 2>&1) || status=$?
    echo "$output"
    expect_equal "$status" 1
    expect_output memory_mb
    test ! -e "$workspace/ran"
    rm "$settings"
    "${launch[@]}"
    test -e "$workspace/ran"
}

check_the_memory_cap_holds_when_the_host_user_is_root() {
    install -D -m 600 /dev/stdin /root/.config/sandvault/config.toml <<<$'[limits]\nmemory_mb = 200'
    trap 'sv uninstall --yes' EXIT
    output=$(sv shell -- sh -c "$hold_three" 2>&1 | tee /dev/stderr)
    expect_output '2 of 3 are alive'
    expect_output 'memory cap'
}
