#!/bin/sh
# What projects use Docker for. $1 names the work, which happens in a new folder below the current one.
set -eu
export BUSYBOX=localhost:5000/busybox POSTGRES=localhost:5000/postgres
files=/opt/vm-test/containers
cd "$(mktemp -d ./containers.XXXXXX)"

sql() { docker run --rm --network host "$POSTGRES" psql -h 127.0.0.1 -p 15432 -U postgres -qAtc "$1"; }

case $1 in
postgres)
    mkdir data
    docker run --detach --name db --volume ./data:/data --publish 15432:5432 "$POSTGRES"
    until sql '' 2>/dev/null; do docker exec db sleep 5; done
    sql "select 'answer ' || 6 * 7"
    docker exec db stat -c 'the owner is %U' /data/PG_VERSION
    ;;
compose)
    cp "$files/compose.yaml" .
    mkdir client
    printf '%s\n' "FROM $POSTGRES" 'ENV PGUSER=postgres' >client/Dockerfile
    docker compose --project-name app run --rm -T client
    docker compose --project-name app down --volumes
    ;;
build)
    echo copied >note
    printf '%s\n' "FROM $BUSYBOX" 'COPY note /' 'RUN sed -i "s/$/ and changed/" /note' 'CMD cat /note' >Dockerfile
    docker build --no-cache --tag built .
    docker run --rm built
    ;;
reach)
    for network in pasta bridge host; do
        name=host.docker.internal
        [ $network != host ] || name=localhost
        # shellcheck disable=SC2016 # The container's shell expands it.
        docker run --rm --network $network "$BUSYBOX" sh -c 'wget -qO- http://$0:5000/v2/
            http_proxy=$https_proxy wget -qO- http://refused.test 2>&1 | grep -o 403' $name
    done
    ;;
testcontainers) node --test --test-reporter=tap "$files/database.test.js" ;;
*) exit 2 ;;
esac
