#!/usr/bin/env bash
# Builds for Windows with MinGW-w64.
#   package         Makes build/windows/texkit-VERSION-windows-x64.zip
#   test [ARG...]   Also runs the suites, and the zip, under Wine. Arguments go to ctest
#   lint            Runs clang-tidy on the files that only Windows compiles
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build/windows
prefix=$work/prefix/Library
host=x86_64-w64-mingw32
embree=${XDG_CACHE_HOME:-$HOME/.cache}/texkit/embree3-windows
# shellcheck source=tools/cross/common.sh
. tools/cross/common.sh

describe() {
    printf 'Name: %s\nDescription: %s\nVersion: 0\nCflags: -I%s %s\nLibs: -L%s -l%s\n' "$1" "$1" \
        "$prefix/include" "${3:-}" "$prefix/lib" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

# NAME 'FLAGS' FILE...
build_static() {
    local name=$1 flags=$2
    shift 2
    mkdir "objects-$name"
    # shellcheck disable=SC2086 # several flags
    (cd "objects-$name" && printf '../%s\n' "$@" | xargs -P "$jobs" -n 1 $host-gcc -c -O2 -w -D_UCRT $flags)
    $host-ar rcs "$prefix/lib/lib$name.a" "objects-$name"/*.o
    describe "lib$name" "$name" "${flags%% -I*}"
}

# What conda-forge has no Windows package for is built from Debian's source.
gather_libraries() {
    command -v micromamba >/dev/null || {
        echo "Put micromamba on the PATH: it fetches conda-forge's Windows libraries." >&2
        return 1
    }
    rm -rf "$work/prefix" "$work/sources"
    CONDA_OVERRIDE_WIN=10 micromamba create -q -y -p "$work/prefix" --platform win-64 \
        -c conda-forge libpng zlib libjpeg-turbo libtiff libwebp-base zstd lcms2 >/dev/null
    $host-gcc -dumpspecs | sed 's/-lmsvcrt/-lucrt/g' >"$prefix/ucrt.specs"
    cp -r /usr/include/stb "$prefix/include"
    mkdir "$work/sources" "$prefix/include/cjson" "$prefix/include/isa-l"
    (
        cd "$work/sources"
        private_apt deb-src source cjson libisal xxhash check 2>/dev/null
        for name in cjson libisal xxhash check; do mv "$name"-*/ "$name"; done
        cp cjson/cJSON.h "$prefix/include/cjson"
        cp libisal/include/{crc,igzip_lib,types}.h "$prefix/include/isa-l"
        cp xxhash/xxhash.h "$prefix/include"
        build_static cjson -DCJSON_HIDE_SYMBOLS cjson/cJSON.c
        build_static xxhash '' xxhash/xxhash.c
        build_static isal ' -I../libisal/include' libisal/crc/crc{_base,64_base,_base_aliases}.c \
            libisal/igzip/{adler32_base,encode_df,flatten_ll,huff_codes,hufftables_c}.c \
            libisal/igzip/{igzip,igzip_{base,base_aliases,icf_base,icf_body,inflate},proc_heap_base}.c
    )
    build_check
    [ -d "$embree" ] || build_embree
    cp -r "$embree"/* "$prefix"
}

# A DLL with its C++ runtime inside, since that runtime is not built for the Universal one.
build_embree() (
    echo "Building Embree for Windows, once; it is kept in $embree" >&2
    cd "$work/sources"
    private_apt deb-src source --tar-only embree 2>/dev/null
    mkdir embree
    tar -xf embree_*.orig.tar.* -C embree --strip-components 1
    cd embree
    grep -v ' -z \|-pie' common/cmake/gnu.cmake >common/cmake/msvc.cmake
    sed -i '/embree\.rc/d' kernels/CMakeLists.txt
    cmake -B build -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
        -DCMAKE_C_COMPILER=$host-gcc-posix -DCMAKE_CXX_COMPILER=$host-g++-posix \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_SHARED_LINKER_FLAGS='-static -s' \
        -DEMBREE_TASKING_SYSTEM=INTERNAL -DEMBREE_MAX_ISA=SSE2 -DBUILD_TESTING=OFF \
        -DEMBREE_{TUTORIALS,ISPC_SUPPORT}=OFF \
        -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,USER,INSTANCE,GRID,POINT}=OFF >build.log 2>&1
    cmake --build build -j "$jobs" --target embree >>build.log || { tail -n 40 build.log && false; }
    mkdir -p made/{bin,lib,licenses} "$(dirname "$embree")"
    cp -r include made
    cp build/libembree3.dll made/bin
    cp build/libembree3.dll.a made/lib
    cp LICENSE.txt made/licenses/embree.txt
    mv made "$embree"
)

# Check's own configuration takes longer than all else here, so its answers are given.
build_check() (
    cd "$work/sources"
    sed -E 's/@(HAVE_FORK|ENABLE_SUBUNIT|CHECK_MAJOR_VERSION)@/0/; s/@CHECK_MINOR_VERSION@/15/
        s/@CHECK_MICRO_VERSION@/2/; s/<check_stdint.h>/<stdint.h>/' check/src/check.h.in |
        tee "$prefix/include/check.h" >check/src/check.h
    local has flags=''
    for has in MALLOC REALLOC GETPID GETTIMEOFDAY DECL_STRDUP SYS_TIME_H UNISTD_H STDINT_H \
        SNPRINTF VSNPRINTF; do flags+=" -DHAVE_$has=1"; done
    touch check/config.h
    build_static check " -I../check -I../check/src -Dtimer_t=int -DSTRUCT_SIGEVENT_DEFINITION_MISSING $flags" \
        check/src/check*.c check/lib/{alarm,clock_gettime,getline,libcompat,localtime_r,strsignal}.c \
        check/lib/timer_{create,delete,settime}.c
    describe check check
)

# Copies beside $1 the DLLs that it needs, but for those of Windows itself, and their licences.
copy_libraries() {
    local folder dll record
    folder=$(dirname "$1")
    for dll in $($host-objdump -p "$1" | sed -n 's/.*DLL Name: //p' | tr '[:upper:]' '[:lower:]'); do
        dll=$(find "$prefix/bin" -iname "$dll" ! -name 'api-ms-*' -printf %f)
        if [ -z "$dll" ] || [ -f "$folder/$dll" ]; then continue; fi
        cp "$prefix/bin/$dll" "$folder"
        record=$(grep -lF "\"Library/bin/$dll\"" "$work"/prefix/conda-meta/*.json) || continue
        cp -rT "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")/info/licenses" \
            "$folder/licenses/$(basename "$record" .json | sed -E 's/(-[^-]*){2}$//')"
        copy_libraries "$folder/$dll"
    done
}

package() {
    cmake --build "$work/build" -j "$jobs" --target texkit tex
    local name folder
    name=texkit-$(sed -n 's/^#define TEX_VERSION "\(.*\)"/\1/p' libtex/include/tex/api.h)-windows-x64
    folder=$work/$name
    rm -rf "$work"/texkit-*
    mkdir -p "$folder/licenses" "$folder/lib"
    $host-strip -o "$folder/texkit.exe" "$work/build/texkit.exe"
    $host-strip -o "$folder/libtex.dll" "$work/build/libtex/libtex.dll"
    cp "$work/build/libtex/libtex.dll.a" "$folder/lib"
    cp -r README.md docs libtex/include presets/materials presets/schemas "$folder"
    copy_libraries "$folder/texkit.exe"
    cp "$work/sources/cjson/LICENSE" "$folder/licenses/cjson.txt"
    cp "$work/sources/libisal/LICENSE" "$folder/licenses/isa-l.txt"
    cp "$work/sources/xxhash/LICENSE" "$folder/licenses/xxhash.txt"
    sed -n '/^This software is available under 2 licenses/,$p' "$prefix/include/stb/stb_image_write.h" \
        >"$folder/licenses/stb.txt"
    cp "$embree/licenses/embree.txt" "$folder/licenses"
    cp /usr/share/doc/mingw-w64-common/copyright "$folder/licenses/mingw-w64.txt"
    (cd "$work" && cmake -E tar cf "$name.zip" --format=zip "$name")
    rm -r "$folder"
    echo "$folder.zip"
}

run_tests() {
    cmake --build "$work/build" -j "$jobs"
    package
    build_native
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH=$prefix/bin LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir -p "$WINEPREFIX"
    # Without a server that stays, each program waits seconds for Wine to start.
    wineserver --persistent=60 || true
    trap 'wineserver --kill' EXIT
    wine wineboot >/dev/null 2>&1
    run_suites "$@"
}

lint() {
    # Handles are stored as integers, and abort calls its handler like any other function.
    local unfit=-performance-no-int-to-ptr,-bugprone-signal-handler,-cert-sig30-c
    printf '%s\n' libtex/src/platform/windows/*.c tests/platform/test_windows.c |
        xargs -P "$jobs" -I '{}' clang-tidy --quiet --checks="$unfit" '{}' -- \
            --target=$host -std=c11 -D_UCRT -Ilibtex/src -Ilibtex/include -Itests \
            -isystem "$prefix/include" 2> >(grep -v 'warnings\? generated' >&2)
}

job=${1:-}
shift || true
once gather_libraries
case $job in
package)
    configure_for windows
    package
    ;;
test)
    configure_for windows
    run_tests "$@"
    ;;
lint) lint ;;
*) sed -n '2,5s/^# //p' "$0" >&2 && exit 2 ;;
esac
