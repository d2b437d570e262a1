# shellcheck shell=bash
# Tells the supervisor that the agent $2 is starting, in the version $3, which may be empty. $1 is the image.
# Returns once any snapshot that is due has been taken. For bash 3.2.
sv_announce() {
    if [[ ${SV_NEEDS_NO_SNAPSHOT-} != any && ! . -ef ${SV_NEEDS_NO_SNAPSHOT-} ]]; then
        "$1/guest/helper" announce "$2" "$3" </dev/null >&2
    elif [[ -p ${SV_AGENT_CHANNEL-}/pipe ]]; then
        # Opened for reading too, so that this does not wait for a supervisor that has died.
        { echo "started $2 $3" 1<>"$SV_AGENT_CHANNEL/pipe"; } 2>/dev/null
    fi
}
