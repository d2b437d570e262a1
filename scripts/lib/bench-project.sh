# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # scripts/bench sets the variables and reads $times. The user's shell expands $0.
# `sv init`, and an agent's launch in a project beside one in a share. Each has a vault and a snapshot store of its own.

bench_project() {
    local times project=$home/code/project share=$home/code/share
    local in_project="env XDG_STATE_HOME=$home/project-state $sv --vault project"
    local in_share="env XDG_STATE_HOME=$home/share-state $sv --vault share"
    [[ -n $software ]] || install_claude
    make_repository "$project" 50000
    make_repository "$share" 50000
    # As most projects have. The search for it in git's history is a part of `sv init`.
    as_user sh -c 'echo PASSWORD=made-up | tee "$0/.env" >"$1/.env"' "$project" "$share"
    as_user "$sv" --vault project build >&2
    as_user "$sv" --vault share share "$share" >&2
    # Twice, since git reads every file again until its index is newer than they are.
    as_user sh -c 'sleep 1; git -C "$0" status; git -C "$0" status' "$project" >/dev/null
    times=$(start=$project RUNS=10 prepare="sh -c '$sv --vault project unshare . || :'" medians \
        init "$sv --vault project init --yes" status 'git status')
    compare 'sv init with 50,000 files, beside git status, ms' "$(figure init)" "$(figure status)" '< 15'
    # A share has an open network too.
    as_user "$sv" --vault project init --yes --open "$project" >&2
    times=$(medians project "$in_project claude $project -- --version" share "$in_share claude $share -- --version")
    compare 'sv claude in that project, beside a share, ms' "$(figure project)" "$(figure share)" '<= 1.2'
    as_user "$sv" --vault project unshare "$project" >&2
    as_user sh -c 'echo {} >"$0/package-lock.json"' "$project"
    as_user env "XDG_STATE_HOME=$home/project-state" "$sv" --vault project init --yes "$project" >&2
    times=$(medians listed "$in_project claude $project -- --version" open "$in_project claude --open $project -- --version")
    echo "sv claude there with the allow-list of sv init, and with --open, ms: $(figure listed) and $(figure open)"
    as_user "$sv" --vault project uninstall --yes >&2
    as_user "$sv" --vault share uninstall --yes >&2
}

# What private git adds to a session. The other project is the same, but its .git cannot be used, so it stays read-only.
bench_git() {
    local times private=$home/code/private plain=$home/code/plain folder
    local in_private="env XDG_STATE_HOME=$home/private-state $sv --vault private"
    local in_plain="env XDG_STATE_HOME=$home/plain-state $sv --vault plain"
    for folder in "$private" "$plain"; do
        make_repository "$folder" 50000
        as_user sh -c 'git -C "$0" config user.name Bench; git -C "$0" config user.email bench@example.com' "$folder"
        as_user sh -c 'sleep 1; git -C "$0" status; git -C "$0" status' "$folder" >/dev/null
    done
    as_user rm "$plain/.git/HEAD"
    as_user "$sv" --vault private init --yes "$private" >&2
    as_user "$sv" --vault plain init --yes "$plain" >&2
    times=$(medians private "$in_private shell $private -- true" plain "$in_plain shell $plain -- true" \
        status "git -C $private status" inside "$in_private shell $private -- git status")
    compare 'What private git adds to a session with 50,000 files, beside git status, ms' \
        "$(($(figure private) - $(figure plain)))" "$(figure status)" '<= 1.5'
    echo "git status inside, ms: $(($(figure inside) - $(figure private)))"
    times=$(RUNS=20 prepare="git -C $private commit --quiet --allow-empty --message=user" medians \
        private "$in_private shell $private -- true" plain "$in_plain shell $plain -- true")
    echo "What it adds after a commit of the user's, ms: $(($(figure private) - $(figure plain)))"
    times=$(RUNS=20 medians plain "$in_plain shell $plain -- sh -c 'date +%N >file'" \
        private "$in_private shell $private -- sh -c 'date +%N >file; git add file; git commit --quiet --message=agent'")
    echo "What it adds to a session that commits, with git's own work, ms: $(($(figure private) - $(figure plain)))"
    as_user "$sv" --vault private uninstall --yes >&2
    as_user "$sv" --vault plain uninstall --yes >&2
}
