# shellcheck shell=bash
# The throwaway user that scripts/bench measures as. Source it after packages.sh.

user=svbench$$
home=/home/$user
sudo_rule=/etc/sudoers.d/$user
# A command that enters other namespaces first.
user_place=()
# A folder of programs that sessions can read, once a benchmark has made one.
software=''

# Starts in $start, or else in the home.
as_user() {
    (cd "${start:-$home}" && exec "${user_place[@]}" setpriv --reuid "$user" --regid "$user" --init-groups \
        env -i HOME="$home" USER="$user" LANG=C.UTF-8 PATH="${software:+$software/bin:}$scratch/bin:/usr/local/bin:/usr/bin:/bin" "$@") </dev/null
}

# Makes the user and their sandbox, and sets $sv. All of it goes when the script ends.
make_host() {
    scratch=$(mktemp -d /var/tmp/sandvault-bench.XXXXXX)
    trap 'rm -rf "$scratch"' EXIT
    chmod 755 "$scratch"
    mkdir "$scratch/bin"
    # A copy, since this checkout may be in a home that is closed to other users.
    mkdir -p "$scratch/checkout/src" "$scratch/checkout/target"
    cp -a bin scripts pom.xml .mvn "$scratch/checkout/"
    cp -a src/main "$scratch/checkout/src/"
    cp -a target/builds target/image "$scratch/checkout/target/"
    chmod -R a+rX "$scratch/checkout"
    sv=$scratch/checkout/bin/sv
    # Lets the launcher record that the copy is up to date, which the user could not.
    "$sv" --version >/dev/null

    useradd --create-home --home-dir "$home" --user-group --shell /bin/bash "$user"
    trap remove_host EXIT
    trap 'exit 1' INT TERM HUP
    (umask 337 && echo "$user ALL=(ALL) NOPASSWD: ALL" >"$sudo_rule")
    # As most people have one, and a launch reads the git identity from it.
    as_user git config --global user.name Bench
    as_user "$sv" build >&2
}

remove_host() {
    as_user "$sv" uninstall --all --yes >/dev/null 2>&1 || say "could not uninstall the sandbox of $user"
    rm -f "$sudo_rule"
    # A benchmark of containers that has failed leaves its registry, and the process that holds Podman's namespaces.
    [[ -z ${registry-} ]] || kill "$registry" || true
    ps -o pid= -U "$user" | xargs -r kill -KILL || true
    userdel "$user" || true
    rm -rf --one-file-system "$home" "/srv/sandvault/$user" "$scratch" ${software:+"$software"}
}
