#!/usr/bin/env bash
# Builds for 64-bit Arm Linux and runs the suites under qemu. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build/arm
# shellcheck source=tools/cross/common.sh
. tools/cross/common.sh

unpack_libraries() {
    local sysroot=$work/sysroot package link
    private_apt deb install -y --download-only --no-install-recommends libc6-dev libpng-dev \
        libjpeg-dev libtiff-dev libisal-dev libcjson-dev libxxhash-dev libwebp-dev libzstd-dev \
        libstb-dev liblcms2-dev libembree-dev check
    rm -rf "$sysroot"
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb -x "$package" "$sysroot"
    done
    find "$sysroot" -lname '/*' | while read -r link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
    rm -rf "$work/apt"
}

once unpack_libraries
configure_for arm
cmake --build "$work/build" -j "$jobs"
build_native
run_suites "$@"
