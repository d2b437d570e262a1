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
    as_user "$sv" --vault project init --yes "$project" >&2
    times=$(medians project "$in_project claude $project -- --version" share "$in_share claude $share -- --version")
    compare 'sv claude in that project, beside a share, ms' "$(figure project)" "$(figure share)" '<= 1.2'
    as_user "$sv" --vault project uninstall --yes >&2
    as_user "$sv" --vault share uninstall --yes >&2
}
