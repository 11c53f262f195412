#!/bin/bash
# Compares vkreel with GFXReconstruct and RenderDoc on engineload and vkload. VK_DRIVER_FILES picks the driver.
#
#   compare.sh record OUT_DIR [OPTIONS]    the cost of recording and replaying; `measure.py --help` has the options
#   compare.sh inspect OUT_DIR [--tiny]    the latency of questions about one frame
#
# vkreel and gfxrecon-replay must be on PATH; the two programs are built unless they are there too. $GFXR and $RENDERDOC
# are commands that run a program under each peer; by default they name the installed layers. Captures go to $TMPDIR,
# and take up to 2 GB at a time.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
usage="usage: compare.sh record|inspect OUT_DIR [OPTIONS]"
mode=${1:?$usage} out=${2:?$usage}
shift 2
mkdir -p "$out"
for name in engineload vkload; do
    program=$(command -v $name || "$here/../loads.py" $name)
    PATH=$PATH:$(dirname "$program")
done
export GFXR=${GFXR:-env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE_TIMESTAMP=false GFXRECON_LOG_LEVEL=error}
export RENDERDOC=${RENDERDOC:-env ENABLE_VULKAN_RENDERDOC_CAPTURE=1} VKREEL_CONTROL_PORTS=0 PYTHONUNBUFFERED=1

# inspect NAME PROGRAM...: captures frame 5 of the program, and asks about it.
inspect() {
    echo "== $1: first and later times, in ms"
    timeout 30 vkreel capture --frames 5-5 -o "$scratch/$1.reel" -- "${@:2}" --frames 8 > /dev/null
    timeout 90 python3 "$here/latency.py" "$scratch/$1.reel" 5 || echo "failed with status $?"
}

case $mode in
record)
    exec python3 "$here/measure.py" "$out" "$@"
    ;;
inspect)
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    small=() draws=20000
    if [ "${1:-}" = --tiny ]; then small=(--scale 0.1 --size 320x180) draws=500; fi
    {
        inspect deferred engineload deferred "${small[@]}"
        inspect calls vkload --draws $draws
        inspect bindless engineload bindless "${small[@]}"
    } | tee "$out/latency.txt"
    ;;
*)
    echo "$usage" >&2
    exit 2
    ;;
esac
