#!/usr/bin/env bash
# Uses texkit as others get it, outside the checkout: from the installed .deb, then through
# FetchContent from this repository's last commit. Usage: run.sh deb|fetch
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$work"
cp "$source"/tests/package/{CMakeLists.txt,game.c} "$source"/presets/materials/* .

# Usage: main_job TEXKIT GAME...
main_job() {
    local texkit=$1 game
    shift
    "$texkit" ramp warm-cool -o ramp.png
    "$texkit" mask stone_albedo.png --levels auto -o mask.png
    "$texkit" normal stone_height.png --depth 1.5% -o normal.png
    "$texkit" preview --albedo stone_albedo.png --ramp ramp.png --mask mask.png \
        --normal normal.png -o by_program.png
    for game in "$@"; do
        "$game" stone_albedo.png stone_height.png by_library.png
        "$texkit" diff by_program.png by_library.png >/dev/null
        rm by_library.png
    done
    "$texkit" build toon.json -o out/textures --engine glsl --check --quiet
    "$texkit" bake torus --map occlusion --size 64 -o baked.png --quiet
    echo '{ "mesh": "tower.obj", "size": 64, "layers": ["edge-wear", "dirt"] }' >worn.json
    "$texkit" preview worn.json --size 64 -o worn.png
}

build_game() {
    cmake -S . -B out -G Ninja "$@" >/dev/null
    cmake --build out >build.log || { cat build.log && false; }
}

check_headers() {
    local header strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror)
    for header in /usr/include/tex/*.h; do
        cc -std=c11 "${strict[@]}" -x c - <<<"#include \"$header\""
        c++ -std=c++11 "${strict[@]}" -x c++ - <<<"#include \"$header\""
        [[ $header == */tex.h ]] || grep -q "<tex/${header##*/}>" /usr/include/tex/tex.h
    done
}

check_exports() {
    local library
    library=$(pkg-config --variable=libdir texkit)/libtex.so
    readelf -d "$library" | grep -F 'soname: [libtex.so.3]' >/dev/null
    diff <(nm -D --defined-only "$library" | cut -d' ' -f3 | sort) \
        <(cat /usr/include/tex/*.h | grep -zoP '\nTEX_API [^;(]*?\K\w+(?=\()' | tr '\0' '\n' | sort)
}

check_manual() {
    man --warnings -l /usr/share/man/man1/texkit.1 >manual.txt 2>warnings.txt
    diff warnings.txt /dev/null
    grep -q -- --joint-width manual.txt
    # shellcheck disable=SC2016
    [ "$(bash -c '. /usr/share/bash-completion/completions/texkit
        COMP_WORDS=(texkit normal --kernel sc) COMP_CWORD=3; _texkit; echo "${COMPREPLY[@]}"')" = scharr ]
    [ "$(fish -c 'complete -C "texkit normal --kernel sc"' | cut -f1)" = scharr ]
    zsh -n /usr/share/zsh/vendor-completions/_texkit
    cmp /usr/share/texkit/schemas/material.json <(/usr/bin/texkit schema material)
}

if [ "$1" = deb ]; then
    check_headers
    check_exports
    check_manual
    read -ra flags < <(pkg-config --cflags --libs texkit)
    cc game.c "${flags[@]}" -o game_pkg_config
    build_game
    main_job /usr/bin/texkit ./game_pkg_config out/game_tex out/game_tex_static
else
    build_game -DTEXKIT_REPOSITORY="file://$source" -DTEXKIT_COMMIT="$(git -C "$source" rev-parse HEAD)"
    main_job out/_deps/texkit-build/texkit out/game_tex out/game_tex_static
fi
echo "package: $1 works"
