# shellcheck shell=bash
# Shared by the cross builds, which keep all that they fetch in $work.

jobs=$(getconf _NPROCESSORS_ONLN)

# apt-get with lists of its own, so that the system's stay as they are. Its first argument is deb or
# deb-src; it uses the system's Debian mirrors.
private_apt() {
    local kind=$1 state=${work:?}/apt
    shift
    local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status"
        -o "Dir::Cache=$state" -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
    rm -rf "$state"
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    touch "$state/status"
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Origin: Debian' | sort -u |
        sed "s|.*|$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|" \
            >"$state/sources.list"
    [ -s "$state/sources.list" ] || {
        echo "apt knows no Debian mirror; run apt-get update first." >&2
        return 1
    }
    apt-get "${options[@]}" update
    apt-get "${options[@]}" "$@" >/dev/null
}

# Runs the function again only when the script that holds it has changed it.
once() {
    local stamp=$work/$1.done
    [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$(declare -f "$1")" ] && return
    mkdir -p "$work"
    "$1"
    declare -f "$1" >"$stamp"
}

# Neither target has these libraries here.
configure_for() {
    cmake -S . -B "$work/build" -G Ninja --toolchain "$PWD/cmake/toolchains/$1.cmake" \
        -DTEXKIT_TESTS=ON -DTEXKIT_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DTEXKIT_OPENEXR=OFF -DTEXKIT_ASTC=OFF -DTEXKIT_SIXEL=OFF -DTEXKIT_HEIF=OFF \
        -DTEXKIT_NATIVE="$PWD/build/texkit" >/dev/null
}

# The mixed-team checks compare with this machine's own texkit.
build_native() {
    [ -f build/CMakeCache.txt ] || cmake --preset release -DTEXKIT_TESTS=OFF >/dev/null
    cmake --build build -j "$jobs" --target texkit
}

# Real textures would only add time: the native suites judge them.
run_suites() {
    TEXKIT_TEST_DATA='' ctest --test-dir "$work/build" --output-on-failure -j "$jobs" "$@"
}
