# shellcheck shell=bash disable=SC2154 # The engine sets the variables.
# Writes Podman's configuration, and exports and saves the environment variables that lead to it.

# At this address a container reaches the session's loopback.
gateway=10.0.2.2
proxy=${https_proxy:-${HTTPS_PROXY-}} proxy_settings='' proxy_variables=()
# A container cannot reach a proxy at the loopback's own address. It gets no http_proxy, since requests between containers
# would go there too.
if [[ $proxy =~ ^http://(127\.0\.0\.1|localhost):([0-9]+)/?$ ]]; then
    port=${BASH_REMATCH[2]}
    proxy=http://$gateway:$port
    # A build copies Podman's own variables, and a container may use the session's network. So the allow-list's proxy also
    # answers at the gateway's address in the session, where init.pl has added it.
    if [[ -n ${SV_PROXY-} ]]; then
        socat -b 262144 -t 300 "TCP4-LISTEN:$port,bind=$gateway,reuseaddr,fork,backlog=2048,nodelay" \
            "TCP4:127.0.0.1:$port,nodelay" 3<&- 9>&- &
        proxy_variables=({http_proxy,https_proxy,HTTP_PROXY,HTTPS_PROXY}"=$proxy")
    fi
    echo "Acquire::http::Proxy \"$proxy\";" >"$run/apt.conf"
    chmod 644 "$run/apt.conf"
    proxy_settings="http_proxy = false
env = ['PATH=$PATH', 'https_proxy=$proxy', 'HTTPS_PROXY=$proxy', 'no_proxy=localhost,127.0.0.1', 'NO_PROXY=localhost,127.0.0.1', 'APT_CONFIG=/run/sandvault-apt.conf']
volumes = ['$run/apt.conf:/run/sandvault-apt.conf:ro']"
fi

{ cat /etc/hosts || true; printf '\n%s\n' "$gateway host.docker.internal"; } >"$run/hosts"

# A session has no cgroup of its own to divide, no keyrings and no journal.
cat >"$run/containers.conf" <<END
[containers]
cgroups = 'disabled'
keyring = false
label = false
log_driver = 'k8s-file'
base_hosts_file = '$run/hosts'
host_containers_internal_ip = '$gateway'
$proxy_settings
[engine]
runtime = 'crun'
cgroup_manager = 'cgroupfs'
events_logger = 'file'
hooks_dir = ['$scripts/hooks']
network_cmd_options = ['allow_host_loopback=true']
[network]
network_backend = 'netavark'
pasta_options = ['--ipv4-only', '--address', '10.0.2.100', '--netmask', '24', '--gateway', '$gateway', '--map-host-loopback', '$gateway']
END

cat >"$run/storage.conf" <<END
[storage]
driver = '$driver'
graphroot = '$store/images'
rootless_storage_path = '$store/images'
runroot = '$runtime/containers'
END

# As in Docker, a short name means Docker Hub, and a registry on the loopback needs no TLS.
cat >"$run/registries.conf" <<END
unqualified-search-registries = ['docker.io']
[[registry]]
location = 'localhost'
insecure = true
[[registry]]
location = '127.0.0.1'
insecure = true
END

# The variables that begin with _ tell Podman that it is in its user namespace already. Only Docker's image format keeps a
# Dockerfile's HEALTHCHECK and SHELL.
{
    echo 'unset CONTAINER_HOST'
    printf 'export %q\n' "XDG_RUNTIME_DIR=$runtime" "TMPDIR=$project/tmp" BUILDAH_FORMAT=docker DISABLE_HC_SYSTEMD=true \
        "CONTAINERS_CONF=$run/containers.conf" "CONTAINERS_STORAGE_CONF=$run/storage.conf" "CONTAINERS_REGISTRIES_CONF=$run/registries.conf" \
        _CONTAINERS_USERNS_CONFIGURED=done "_CONTAINERS_ROOTLESS_UID=$uid" "_CONTAINERS_ROOTLESS_GID=$gid" \
        "SV_PODMAN=$(type -P podman)" "${proxy_variables[@]}"
} >"$run/environment"
# shellcheck source=/dev/null
. "$run/environment"
