# shellcheck shell=bash disable=SC2154,SC2034 # scripts/bench sets the variables, and reads $times.
# The command that users run: the real Claude Code, with both snapshots. It prints its version and needs no network.

claude_package=@anthropic-ai/claude-code
claude_version=2.1.358

# Where sessions can read it, as they do a copy that the user has installed system-wide.
install_claude() {
    software=$(mktemp -d /opt/sandvault-bench.XXXXXX)
    chmod 755 "$software"
    npm install --global --silent --no-audit --no-fund --prefix "$software" "--allow-scripts=$claude_package" \
        "$claude_package@$claude_version" </dev/null >&2
}

bench_agent() {
    local times small=/srv/sandvault/$user/small/app large=/srv/sandvault/$user/large/app claude='claude -- --version'
    # With a store of its own, or the small project's sessions would clean away its lists.
    local hooks=$scratch/checkout/src/main/resources/guest/hooks/claude.json
    local in_large="env XDG_STATE_HOME=$home/large-state $sv --vault large claude $large -- --version"
    install_srt
    install_claude
    # A vault for each, as a restricted network searches the whole workspace for sockets.
    as_user "$sv" --vault small build >&2
    as_user "$sv" --vault large build >&2
    make_repository "$small" 2000
    make_repository "$large" 50000
    times=$(start=$small medians \
        srt 'srt -- claude --version' \
        switches "srt -- claude --dangerously-skip-permissions --append-system-prompt notes --settings $hooks --version" \
        small "$sv --vault small $claude" \
        allow "$sv --vault small --allow example.com $claude" \
        large "$in_large")
    compare 'sv claude with 2,000 files, beside srt, ms' "$(figure small)" "$(figure srt)" '<= 0.65'
    compare 'The same with an allow-list, ms' "$(figure allow)" "$(figure srt)" '<= 0.8'
    compare 'The same with 50,000 files, ms' "$(figure large)" "$(figure srt)" '<= 1.8'
    echo "srt with the switches that sv gives Claude Code, ms: $(figure switches)"
    # A project has usually changed since the last session, so the first snapshot has something to store.
    times=$(start=$small prepare="sh -c 'date +%N | tee -a $small/folder0/file0 $large/folder0/file0'" medians \
        srt 'srt -- claude --version' \
        small "$sv --vault small $claude" \
        large "$in_large")
    echo "With a file changed before each start, ms: $(figure small) with 2,000 files, $(figure large) with 50,000, and srt $(figure srt)"
    as_user "$sv" --vault small uninstall --yes >&2
    as_user "$sv" --vault large uninstall --yes >&2
}

# An undo has to scan the project for later changes. So does the diff of a session that has no end on record, and no more.
# The diff of one that has ended does without the scan.
bench_undo() {
    local times project=/srv/sandvault/$user/shared/undo unfinished
    make_repository "$project" 50000
    # shellcheck disable=SC2016 # The session's shell expands it.
    unfinished=$(as_user "$sv" --snapshot shell "$project" -- sh -c 'echo "$SV_SESSION_ID"')
    rm "$home"/.local/state/sandvault/snapshots/trees/*."$unfinished".after
    times=$(start=$project RUNS=10 prepare="$sv --snapshot shell -- sh -c 'date +%N >>folder0/file0'" medians \
        undo "$sv undo --yes" scan "$sv diff $unfinished" lists "$sv diff")
    compare 'An undo of one file among 50,000, beside a diff that scans, ms' "$(figure undo)" "$(figure scan)" '<= 1'
    compare 'What the undo adds to its scan, beside that scan, ms' \
        "$(($(figure undo) - $(figure scan)))" "$(($(figure scan) - $(figure lists)))" '<= 1'
    as_user rm -rf "$project"
}

# How often the processes of a session on a terminal wake while its program sleeps. The supervisor is a JVM, with timers of its own.
bench_idle() {
    local session before after
    as_user script -qec "$sv --allow example.com shell -- sleep 25" /dev/null >/dev/null &
    session=$!
    sleep 12
    before=("$(wake_ups "sandvault-$user")" "$(wake_ups "$user")")
    sleep 10
    after=("$(wake_ups "sandvault-$user")" "$(wake_ups "$user")")
    wait "$session"
    ((before[0] > 0)) || fail 'the session did not start'
    judge 'Wake-ups of an idle session in 10 s' "$((after[0] - before[0]))" '== 0'
    judge 'Wake-ups of its supervisor in 10 s' "$((after[1] - before[1]))" '<= 10'
}

# Of all threads of the user $1, so far.
wake_ups() {
    local process
    for process in $(pgrep -u "$1"); do cat "/proc/$process"/task/*/status; done | awk '$1 == "voluntary_ctxt_switches:" { sum += $2 } END { print sum + 0 }'
}
