#!/bin/sh
# Runs a Triton program, mends the kernels that it compiled, and runs it again with those.
#     tools/triton/override.sh FOLDER COMMAND...
# IRTOOL names the irtool command. FOLDER receives dump/ and override/.
# If the second run succeeds, but a kernel was not checked whole, the status is 3.
set -eu
folder=$1
shift
export TRITON_ALWAYS_COMPILE=1

echo "As compiled:"
TRITON_KERNEL_DUMP=1 TRITON_DUMP_DIR="$folder/dump" "$@" || true

status=0
for kernel in "$folder"/dump/*/*.ttgir; do
    mended=$folder/override/${kernel#"$folder"/dump/}
    mkdir -p "$(dirname "$mended")"
    ${IRTOOL:-irtool} "$kernel" --place-consumer-release --verify-consumer-release --remarks -o "$mended" ||
        { status=$? && [ "$status" = 3 ] || exit "$status"; }
done

echo "Mended:"
TRITON_KERNEL_OVERRIDE=1 TRITON_OVERRIDE_DIR="$folder/override" "$@"
exit "$status"
