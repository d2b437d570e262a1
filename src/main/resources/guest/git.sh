#!/bin/bash
# Git's work in the clone $2, which the host may not do itself: the sandbox has written that repository's settings.
set -eo pipefail
task=$1 clone=$2
shift 2
# Hooks could stall or spoil an answer. Other settings can still run the agent's code, so the shares are read-only here.
git=(git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c receive.shallowUpdate=true -c 'safe.directory=*')
export GIT_TERMINAL_PROMPT=0 GIT_CEILING_DIRECTORIES=${clone%/*}

ssh_command() {
    local quote="'\\''"
    printf "ssh -i '%s' -o IdentitiesOnly=yes -o StrictHostKeyChecking=accept-new" "${1//\'/$quote}"
}

# A file that git is told to skip or to assume unchanged may hold anything, and so may a folder that git cannot open.
# A sparse checkout skips files too, but those are absent. A name that git has to quote counts in any case.
report_unchecked() (
    cd "$1"
    "${git[@]}" -c core.quotePath=false ls-files -v | LC_ALL=C sed -n '/^[hSs] /p' | while IFS= read -r entry; do
        name=${entry#? }
        if [[ $entry == h* || $name == \"* || -e $name || -L $name ]]; then echo 'uncommitted 1'; fi
    done
    LC_ALL=C "${git[@]}" ls-files --others --exclude-standard 2>&1 >/dev/null |
        sed -n "s/^warning: could not open directory '\(.*\)\/': .*/closed \1/p"
)

report_worktree() {
    local submodule
    "${git[@]}" -C "$1" --no-optional-locks status --porcelain --untracked-files=all --ignore-submodules=none |
        echo "uncommitted $(($(wc -l)))"
    report_unchecked "$1"
    { "${git[@]}" -C "$1" submodule --quiet foreach --recursive pwd 2>/dev/null || :; } |
        while IFS= read -r submodule; do report_unchecked "$submodule"; done
}

if [[ $task == remove ]]; then
    # Go's module cache, for one, has folders that cannot be written.
    [[ -L $clone ]] || command -p chmod -R u+rwX "$clone" 2>/dev/null || :
    command -p rm -rf -- "$clone"
    exit
fi

if [[ $task == private-upload-pack ]]; then
    # $clone is a private git directory, and this session lacks its working tree. The host asks for commits by their ids.
    GIT_PROTOCOL=$1 GIT_CONFIG_GLOBAL=/dev/null GIT_WORK_TREE=$TMPDIR GIT_ALLOW_PROTOCOL=none \
        exec "${git[@]}" -c uploadpack.allowAnySHA1InWant=true upload-pack --strict "$clone"
fi

[[ -e $clone/.git ]] || {
    echo "sv: $clone is no git repository any more. Move it away, and make a new clone." >&2
    exit 1
}
cd "$clone"
case $task in
upload-pack | receive-pack) GIT_PROTOCOL=$1 exec "${git[@]}" "$task" "$clone" ;;
origin) "${git[@]}" config remote.origin.url || : ;;
uncommitted) "${git[@]}" --no-optional-locks status --porcelain --untracked-files=all | wc -l ;;
loose) "${git[@]}" rev-list --count HEAD --not --branches --remotes 2>/dev/null || echo 0 ;;
branches) "${git[@]}" for-each-ref --format='%(objectname) %(refname:lstrip=2)' refs/heads/ ;;
git-folder) "${git[@]}" rev-parse --absolute-git-dir ;;
head) "${git[@]}" rev-parse --verify --quiet HEAD || : ;;
history) "${git[@]}" rev-list --max-count="$1" HEAD -- 2>/dev/null || : ;;
contents)
    # All that would be lost with the clone.
    commit='%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)'
    echo "branch $("${git[@]}" branch --show-current)"
    "${git[@]}" for-each-ref --format="tip $commit %(refname:short)" refs/heads/ refs/stash refs/tags/
    # git passes over a branch or a stash that it cannot read.
    command -p find .git '(' ! -perm -400 -o -type d ! -perm -500 ')' -prune -exec printf 'closed %s\n' {} + 2>/dev/null ||
        echo 'closed .git'
    "${git[@]}" worktree list --porcelain | while IFS= read -r line; do
        case $line in
        'worktree '*) [[ ! -d ${line#* } ]] || report_worktree "${line#* }" ;;
        'HEAD '*[1-9a-f]*) echo "tip ${line#* } HEAD" ;;
        esac
    done
    # shellcheck disable=SC2016 # git's own shell expands it.
    "${git[@]}" submodule --quiet foreach --recursive '
        for id in $(git rev-parse HEAD --branches) $(git rev-parse --verify --quiet refs/stash); do
            echo "submodule $id $displaypath"
        done' 2>/dev/null || :
    ;;
update)
    # Merges the commit $1 of the user's branch $2. A conflict is not left for the next agent to find.
    [[ ! -e $("${git[@]}" rev-parse --git-path MERGE_HEAD) && -n $("${git[@]}" branch --show-current) ]] || {
        echo 'sv: the clone is on no branch, or in the middle of a merge' >&2
        exit 1
    }
    "${git[@]}" -c commit.gpgsign=false merge --quiet --ff --no-autostash -m "Merge branch '$2'" "$1" >&2 || {
        "${git[@]}" merge --abort 2>/dev/null || :
        exit 1
    }
    ;;
include) "${git[@]}" config --local --get-all include.path | grep -xF -- "$1" >/dev/null || "${git[@]}" config --add include.path "$1" ;;
fetch)
    # From $1, with the key $2 if that exists.
    export GIT_SSH_COMMAND='ssh -o BatchMode=yes -o ConnectTimeout=10'
    [[ ! -f $2 ]] || GIT_SSH_COMMAND="$(ssh_command "$2") -o BatchMode=yes -o ConnectTimeout=10"
    "${git[@]}" fetch --quiet --no-recurse-submodules -- "$1" '+refs/heads/*:refs/remotes/origin/*' 2>/dev/null
    ;;
make-key)
    # The key $1, with the comment $2. Prints its public half.
    (umask 077 && mkdir -p "${1%/*}")
    [[ -f $1 ]] || { rm -f "$1" "$1.pub" && ssh-keygen -q -t ed25519 -N '' -C "$2" -f "$1" >&2; }
    # ssh-keygen relies on the umask, which a default ACL displaces.
    chmod 600 "$1"
    ssh-keygen -y -P '' -f "$1"
    ;;
use-key)
    "${git[@]}" config --replace-all core.sshCommand "$(ssh_command "$1")"
    "${git[@]}" config --replace-all remote.origin.url "$2"
    ;;
missing-large-files)
    for id; do
        [[ -f .git/lfs/objects/${id:0:2}/${id:2:2}/$id ]] || echo "$id"
    done
    ;;
esac
