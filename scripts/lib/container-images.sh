# shellcheck shell=bash disable=SC2154 # toolchain.sh sets own_tools.
# Installs Podman, and builds the container images of the tests and the benchmark from Debian's packages. Source it after other-releases.sh.

container_images=$own_tools/containers

postgres_packages=(postgresql-15 postgresql-client-15 libaudit1 libc6 libcap-ng0 libcap2 libcom-err2 libffi8 libgcc-s1 libgcrypt20
    libgmp10 libgnutls30 libgpg-error0 libgssapi-krb5-2 libhogweed6 libicu72 libidn2-0 libk5crypto3 libkeyutils1 libkrb5-3
    libkrb5support0 libldap-2.5-0 liblz4-1 liblzma5 libnettle8 libp11-kit0 libpam0g libpq5 libreadline8 libsasl2-2 libssl3
    libstdc++6 libsystemd0 libtasn1-6 libtinfo6 libunistring2 libxml2 libzstd1 tzdata zlib1g)

# `sv` would install these at its first session with containers, but tests run side by side and one lock guards the packages.
require_container_engine() {
    require_programs <<'END'
podman          podman          podman          podman
crun            crun            crun            crun
newuidmap       uidmap          shadow-utils    shadow
slirp4netns     slirp4netns     slirp4netns     slirp4netns
iptables        iptables        iptables        iptables
docker-compose  docker-compose  docker-compose  docker-compose
END
    if have apt-get && ! [[ -x /usr/lib/podman/netavark && -x /usr/lib/podman/aardvark-dns && -x /usr/bin/catatonit ]]; then
        install_packages apt-get netavark aardvark-dns catatonit
    fi
}

# Like most real images, it has a set-uid program and files of several owners.
make_busybox_tree() {
    local name
    unpack_from_debian "$1" bookworm busybox-static
    for name in $("$1/bin/busybox" --list); do [[ -e $1/bin/$name ]] || ln -s busybox "$1/bin/$name"; done
    install -m 4755 "$1/bin/busybox" "$1/bin/set-uid"
    mkdir -p "$1/etc" "$1/tmp"
    chmod 1777 "$1/tmp"
    printf '%s\n' root:x:0:0::/:/bin/sh postgres:x:999:999::/:/bin/sh >"$1/etc/passwd"
    printf '%s\n' root:x:0: postgres:x:999: >"$1/etc/group"
}

# Like the official image, it starts as root, gives its data folder to the user postgres, and becomes that user.
make_postgres_tree() {
    unpack_from_debian "$1" bookworm "${postgres_packages[@]}"
    rm -rf "$1"/usr/share/{doc,locale,man} "$1"/usr/lib/postgresql/15/lib/{bitcode,llvmjit*} "$1"/usr/lib/*/gconv
    install -d -o 999 -g 999 -m 2775 "$1/var/run/postgresql"
    install -m 755 /dev/stdin "$1/start" <<'END'
#!/bin/sh -e
if [ "$(id -u)" = 0 ]; then
    mkdir -p /data && chown -R postgres:postgres /data && chmod 700 /data
    exec su postgres -c "PATH=$PATH exec /start"
fi
[ -e /data/PG_VERSION ] || { initdb --auth trust --no-sync /data && echo 'host all all all trust' >>/data/pg_hba.conf; }
exec postgres -D /data -c 'listen_addresses=*' -c fsync=off
END
}

registry_request() { curl --silent --show-error --fail --noproxy '*' --unix-socket "$registry_socket" "$@"; }

# Uploads the file $2 for the image $1, and prints the JSON that describes it as the media type $3.
upload_blob() {
    local digest address
    digest=sha256:$(sha256sum <"$2" | cut -c -64)
    address=$(registry_request -X POST -o /dev/null -w '%header{location}' "http://registry/v2/$1/blobs/uploads/")
    registry_request -T "$2" "$address&digest=$digest"
    printf '{"mediaType":"application/vnd.docker.%s","digest":"%s","size":%d}' "$3" "$digest" "$(wc -c <"$2")"
}

# Uploads the image $1 with the settings $2 and the layers $3..., which are tar files.
upload_image() {
    local name=$1 settings=$2 layer digests='' layers='' config
    for layer in "${@:3}"; do
        digests+=${digests:+,}\"sha256:$(sha256sum <"$layer" | cut -c -64)\"
        layers+=${layers:+,}$(upload_blob "$name" "$layer.gz" image.rootfs.diff.tar.gzip)
    done
    printf '{"architecture":"%s","os":"linux","config":%s,"rootfs":{"type":"layers","diff_ids":[%s]},"history":[%s]}' \
        "$(dpkg --print-architecture)" "$settings" "$digests" "$(sed -E 's/"[^"]+"/{}/g' <<<"$digests")" >"$3.json"
    config=$(upload_blob "$name" "$3.json" container.image.v1+json)
    registry_request -X PUT -H 'Content-Type: application/vnd.docker.distribution.manifest.v2+json' "http://registry/v2/$name/manifests/latest" \
        -d '{"schemaVersion":2,"mediaType":"application/vnd.docker.distribution.manifest.v2+json","config":'"$config"',"layers":['"$layers"']}'
}

fill_registry() (
    work=$1 registry_socket=$1/socket
    make_busybox_tree "$work/busybox"
    make_postgres_tree "$work/postgres"
    for tree in busybox postgres; do
        chmod 755 "$work/$tree"
        tar -C "$work/$tree" --numeric-owner -cf "$work/$tree.tar" .
        gzip --keep --fast "$work/$tree.tar"
    done
    REGISTRY_HTTP_NET=unix "$container_images/serve" "$registry_socket" &
    registry=$!
    trap 'kill "$registry"' EXIT
    until [[ -S $registry_socket ]]; do
        kill -0 "$registry"
        sleep 0.1
    done
    upload_image busybox '{"Cmd":["sh"],"Env":["PATH=/bin"]}' "$work/busybox.tar"
    upload_image postgres '{"Cmd":["/start"],"Env":["PATH=/usr/lib/postgresql/15/bin:/bin"],"ExposedPorts":{"5432/tcp":{}},"StopSignal":"SIGINT"}' \
        "$work/busybox.tar" "$work/postgres.tar"
)

# Afterwards `$SV_TEST_CONTAINERS/serve ADDRESS:PORT` is a registry with the images busybox and postgres. The tests skip without it.
require_container_images() {
    have apt-get || return 0
    local work version
    export SV_TEST_CONTAINERS=$container_images
    version=$(cksum <"${BASH_SOURCE[0]}")
    [[ $(cat "$container_images/complete" 2>/dev/null) != "$version" ]] || return 0
    say 'building container images from the packages of Debian 12'
    [[ -e $debian_keyring ]] || install_packages apt-get debian-archive-keyring
    rm -rf "$container_images"
    mkdir -p "$container_images"
    work=$(mktemp -d)
    # Unpacked, since installing it would start a service that listens on every address.
    unpack_from_debian "$work/registry" bookworm docker-registry
    mv "$work/registry/usr/bin/docker-registry" "$container_images/"
    printf '%s\n' 'version: 0.1' 'log: {level: error, accesslog: {disabled: true}}' 'storage: {filesystem: {}}' >"$container_images/config.yml"
    install -m 755 /dev/stdin "$container_images/serve" <<'END'
#!/bin/sh
REGISTRY_HTTP_ADDR=$1 REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY=${0%/*}/data exec "${0%/*}/docker-registry" serve "${0%/*}/config.yml"
END
    fill_registry "$work"
    rm -rf "$work"
    echo "$version" >"$container_images/complete"
}
