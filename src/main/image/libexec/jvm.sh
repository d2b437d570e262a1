# shellcheck shell=sh
# Replaces the shell with the image's JVM. The caller sets $image.
jvm() {
    # The JVM would act on these, and decodes arguments by locale. Java finds the user's values under SV_HOST_.
    for name in LC_ALL JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS; do
        eval "export SV_HOST_$name=\"\${$name-}\""
        unset "$name"
    done
    SV_HOST_UMASK=$(umask)
    # macOS before 15 lacks this locale, and its shell says so. File names are UTF-8 there anyway.
    { export SV_HOST_UMASK LC_ALL=C.UTF-8; } 2>/dev/null
    # Moving the cache to a random address costs 10 ms. Machine code in it could be for another processor.
    # The three intervals would wake an idle supervisor five times a second.
    # A file of properties would start with the date, for which a launch takes 9 ms to load the time zones.
    # Stdout belongs to the sandboxed program, so the JVM may print nothing there.
    exec "${image:?}/runtime/bin/java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-MaxFDLimit \
        -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+DisableAttachMechanism -Xms12m -Xmn7m \
        -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:-AOTAdapterCaching \
        -XX:AsyncDeflationInterval=0 -XX:GuaranteedSafepointInterval=0 -XX:ServiceThreadCleanupInterval=0 \
        -Dstdin.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Djava.properties.date=SandVault \
        --enable-native-access=ALL-UNNAMED -cp "$image/lib/sandvault.jar" "$@"
}
