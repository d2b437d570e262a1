# shellcheck shell=bash
# Unpacks programs of other Debian releases for the tests, and installs none of them.
# shellcheck source=scripts/lib/toolchain.sh
. scripts/lib/toolchain.sh

debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

# Unpacks the packages $3... of the release $2 into the folder $1. apt checks their signatures, with lists of its own.
unpack_from_debian() {
    local folder=$1 release=$2 work file options
    shift 2
    work=$(mktemp -d)
    chmod 755 "$work"
    mkdir -p "$work/lists/partial" "$folder"
    echo "deb [signed-by=$debian_keyring] http://deb.debian.org/debian $release main" >"$work/sources.list"
    options=(-qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=- -o "Dir::State::lists=$work/lists"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$work" -o APT::Sandbox::User=root -o Acquire::Retries=3)
    apt-get "${options[@]}" update </dev/null
    (cd "$work" && apt-get "${options[@]}" download "$@" </dev/null)
    for file in "$work"/*.deb; do dpkg-deb --extract "$file" "$folder"; done
    rm -rf "$work"
}

# The tests find them through SV_TEST_DEBIAN, and skip without it.
require_other_releases() {
    have apt-get || return 0
    require_programs <<<'patchelf patchelf'
    [[ -e $debian_keyring ]] || install_packages apt-get debian-archive-keyring
    export SV_TEST_DEBIAN=$own_tools/debian
    [[ ! -e $SV_TEST_DEBIAN/complete || ! -e $SV_TEST_DEBIAN/13/usr/bin/rustup ]] || return 0
    say 'unpacking sudo-rs, AppArmor, rustup and pyenv of Debian 13, and bubblewrap of Debian 12'
    unpack_from_debian "$SV_TEST_DEBIAN/13" trixie sudo-rs apparmor rustup pyenv libc6
    unpack_from_debian "$SV_TEST_DEBIAN/12" bookworm bubblewrap
    touch "$SV_TEST_DEBIAN/complete"
}
