# shellcheck shell=bash disable=SC2154 # container-images.sh, other-releases.sh and toolchain.sh set the variables.
# `scripts/test vm`: installs the .deb in a Debian 13 under QEMU, and runs src/test/vm there. Source it after container-images.sh.

vm_tree=$own_tools/vm/trixie
vm_output=target/vm
vm_minutes=${SV_TEST_VM_MINUTES:-90}
# The guest has no network, so this includes all that the .deb depends on.
vm_packages=linux-image-cloud-amd64,systemd-sysv,udev,dbus,dbus-user-session,libpam-systemd,apparmor,login,procps
vm_packages+=,openssh-server,sudo,sudo-rs,bubblewrap,socat,git,curl,tmux,jq
vm_packages+=,podman,crun,uidmap,netavark,aardvark-dns,nftables,catatonit,passt,docker-compose,nodejs

require_vm_tools() {
    [[ $(uname -sm) == 'Linux x86_64' ]] || fail 'the VM test needs Linux on x86-64'
    [[ $EUID == 0 ]] || fail 'debootstrap needs root; run: sudo scripts/test vm'
    have apt-get || fail 'the VM test needs a system with apt, such as Debian or Ubuntu'
    PATH=$PATH:/usr/sbin:/sbin
    require_programs <<'END'
debootstrap         debootstrap
gpgv                gpgv
qemu-system-x86_64  qemu-system-x86
mkfs.ext4           e2fsprogs
npm                 npm
END
    # Ubuntu does not install Debian's keyring, and debootstrap would then check no signature.
    [[ -e $debian_keyring ]] || install_packages apt-get debian-archive-keyring
}

# The list of packages is written last, so a tree that is incomplete or has other packages is made again.
require_debian_tree() {
    [[ $(cat "$vm_tree.packages" 2>/dev/null) != "$vm_packages" ]] || return 0
    say "installing Debian 13 into $vm_tree"
    rm -rf --one-file-system "$vm_tree" "$vm_tree.packages"
    mkdir -p "$vm_tree"
    # The tree has set-uid programs that get no updates, so other users must not reach it.
    chmod 700 "${vm_tree%/*}"
    # In a mount namespace, so that an interrupted run leaves nothing mounted in the tree.
    unshare --mount debootstrap --variant=minbase "--keyring=$debian_keyring" "--include=$vm_packages" \
        trixie "$vm_tree" http://deb.debian.org/debian </dev/null >"$vm_output/debootstrap.log" 2>&1 ||
        fail "debootstrap failed; see $vm_output/debootstrap.log"
    rm -f "$vm_tree"/var/cache/apt/archives/*.deb
    echo "$vm_packages" >"$vm_tree.packages"
}

# Prints the files of the topics $@, or of all topics. The others depend on the first run, so that is always included.
check_files() {
    local topic
    for topic in first-run "${@:-*}"; do
        compgen -G "src/test/vm/checks/[0-9][0-9]-$topic.sh" || fail "src/test/vm/checks has no topic $topic"
    done | sort -u
}

# Prints a line for each check in the files on stdin: the file's name, and the check's function.
list_checks() {
    local file
    while read -r file; do
        sed -n "s/^\(check_[a-z0-9_]*\) *().*/${file##*/} \1/p" "$file"
    done
}

# Fills the folder $1 with the registry and its images, and with the projects that use them.
copy_container_tests() {
    cp -R "$container_images" "$1"
    cp src/test/resources/e2e/containers/* "$1/"
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$1" testcontainers@10.28.0 </dev/null
}

# Writes the disk image $2, with the package $1 and the tests. The copy is of hard links, so it may only gain files.
make_disk() {
    local root=$vm_scratch/root
    cp -al "$vm_tree" "$root"
    cp -R src/test/vm "$root/opt/vm-test"
    cp "$1" "$root/opt/vm-test/sandvault.deb"
    cp "$vm_output/plan" "$root/opt/vm-test/"
    copy_container_tests "$root/opt/vm-test/containers"
    cp src/test/vm/vm-test.service "$root/etc/systemd/system/"
    mkfs.ext4 -q -d "$root" "$2" 6G >/dev/null
}

# Runs the guest until it powers off, and prints what it writes to its second serial port.
# Software emulation works on every machine, also on one that is itself virtual.
boot_guest() {
    timeout --foreground --kill-after=10 "${vm_minutes}m" qemu-system-x86_64 \
        -nodefaults -display none -nic none -accel tcg -cpu Nehalem -smp 2 -m 2048 \
        -kernel "$vm_tree/vmlinuz" -initrd "$vm_tree/initrd.img" \
        -append 'root=/dev/vda rw console=ttyS0 mitigations=off systemd.wants=vm-test.service' \
        -drive "file=$1,format=raw,if=virtio,cache=unsafe" -device virtio-rng-pci \
        -serial "file:$vm_output/console.log" -serial stdio -serial "file:$vm_output/checks.log" </dev/null
}

# Passes on the guest's results, adds a line for each check of the plan that has none, and fails unless all have passed.
report_results() {
    local verdict check seconds passed=0 failed=0 missing=0
    local -A reported=()
    while IFS=$' \r' read -r verdict check seconds; do
        reported[$check]=yes
        if [[ $verdict == ok ]]; then passed=$((passed + 1)); else failed=$((failed + 1)); fi
        print_result "$verdict" "$check" " ($seconds s)"
    done
    while read -r _ check; do
        [[ -n ${reported[$check]-} ]] || { missing=$((missing + 1)) && print_result 'NOT RUN' "$check"; }
    done <"$vm_output/plan"
    if ((passed > 0 && failed + missing == 0)); then verdict=Passed; else verdict=FAILED; fi
    echo "== $verdict: $passed passed, $failed failed, $missing not run. The logs are in $vm_output"
    [[ $verdict == Passed ]]
}

print_result() {
    local words=${2#check_}
    printf '%-8s%s%s\n' "$1" "${words//_/ }" "${3-}"
}

explain_stop() {
    if [[ $1 == 124 ]]; then say "the VM was stopped after $vm_minutes minutes"; else say "QEMU ended with status $1"; fi
    return 1
}

test_in_vm() {
    local deb
    require_vm_tools
    rm -rf "$vm_output"
    mkdir -p "$vm_output"
    check_files "$@" | list_checks >"$vm_output/plan"
    echo '== Package'
    deb=$(scripts/package | grep '\.deb$')
    echo '== Disk image'
    require_debian_tree
    require_container_images
    vm_scratch=$(mktemp -d "$vm_tree.run.XXXXXX")
    trap 'rm -rf "$vm_scratch"' EXIT
    make_disk "$deb" "$vm_scratch/disk"
    echo '== Checks in Debian 13'
    { boot_guest "$vm_scratch/disk" || explain_stop $?; } | report_results
}
