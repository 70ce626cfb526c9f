#!/usr/bin/env bash
# Regenerates docs/gallery.md from the ramps built into texkit, and the pictures in docs/images.
# Usage: tools/gallery.sh [TEXKIT], where TEXKIT defaults to build/texkit.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
texkit=$(realpath "${1:-$root/build/texkit}")

# spheres OUT SIZE FLAG...: lit by the ramp alone.
spheres() {
    "$texkit" preview -o "$1" --size "$2" "${@:3}" --samples 4 --ambient black \
        --specular-color black --background '#24262e' --compression small --quiet
}

cd "$root/docs"
rm -rf images/gallery
atlases=
{
    cat <<'TEXT'
# Gallery

The built-in ramps, each on a white sphere with no ambient light or highlight. A name works wherever a
[ramp](ramps.md) is wanted, and `texkit ramp NAME -o mine.json` gives a copy to edit. Each strip is
the baked texture itself. `tools/gallery.sh` makes this page.

| Sphere | Name | Ramp |
|---|---|---|
TEXT
    while read -r kind name description; do
        [[ $kind == ramp ]] || continue
        strip=images/gallery/$name-ramp.png
        picture=images/gallery/$name.png
        "$texkit" ramp "$name" --height 16 --compression small --quiet -o "$strip" >/dev/null
        mapfile -t rows < <("$texkit" ramp "$name" --list | cut -c6-)
        if ((${#rows[@]} == 1)); then
            spheres "$picture" 112 --ramp "$name"
            echo "| ![]($picture) | \`$name\` | ![]($strip)<br>$description |"
        else
            others=("${rows[@]:1}")
            spheres "$picture" 160 --ramp "$name" --ramp-row "${rows[0]}" \
                "${others[@]/#/--vs=ramp-row=}"
            atlases+=$'\n'"## \`$name\`"$'\n\n'"$description. \`--ramp-row\` chooses one."$'\n\n'
            atlases+="![Its rows]($strip)"$'\n\n'"![A sphere for each row]($picture)"$'\n'
        fi
    done < <("$texkit" presets)
    printf '%s' "$atlases"
} >gallery.md

spheres images/ramps.png 208 --ramp warm-cool --vs ramp=gold --vs ramp=sunset --vs ramp=foliage
"$texkit" preview "$root"/presets/materials/{pbr-stone.json,pbr-metal.json,tower.obj} -o images/mesh.png \
    --size 380 --samples 4 --turn 15,8 --zoom 1.06 --vs ramp=warm-cool \
    --vs view=normal --vs view=uv --background '#24262e' --compression small --quiet

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp "$root/presets/materials/stone_albedo.png" "$work/photo.png"
"$texkit" import "$work/photo.png" --derive >/dev/null
"$texkit" preview "$work/photo.json" -o images/photographs.png --mesh cube --turn 35,20 \
    --light -3,3,2 --size 280 --samples 4 --view albedo --vs view=normal --vs view=roughness \
    --vs view=shaded --background '#24262e' --compression small --quiet

cp "$root/tools/sample/figure.json" "$work"
(cd "$work" && "$(dirname "$texkit")/tools/figure")
"$texkit" preview "$work/figure.json" -o images/figure.png --size 400 --samples 4 --shadows \
    --light -3,1.2,3.5 --turn 12,4 --zoom 1.08 --vs turn=-40,4 --vs focus=Hair \
    --background '#d8dce8' --compression small --quiet

"$root/tools/sample/props.py" "$work"
for prop in plate hand; do
    low=$work/${prop}_low
    "$texkit" bake "$low.obj" --high "$work/${prop}_high.obj" --size 1024 -o "$work" --quiet
    look=(--size 200 --samples 4 --turn '20,-15' --zoom 1.1 --background '#24262e' --quiet)
    clay=(--base-color '#b8b0a4' --roughness 0.4)
    "$texkit" preview "$work/${prop}_high.obj" "${look[@]}" "${clay[@]}" -o "$low-1.png"
    "$texkit" preview "$low.obj" "${look[@]}" "${clay[@]}" -o "$low-2.png"
    "$texkit" preview "$low.obj" "${look[@]}" "${clay[@]}" --normal "${low}_normal.png" -o "$low-3.png"
    "$texkit" preview "$low.obj" "${look[@]}" --model unlit --albedo "${low}_occlusion.png" -o "$low-4.png"
    "$texkit" preview "$low.obj" "${look[@]}" --model unlit --albedo "${low}_curvature.png" -o "$low-5.png"
done
vips arrayjoin "$(echo "$work"/{plate,hand}_low-?.png)" "$work/sheet.png" --across 5
"$texkit" convert "$work/sheet.png" -o images/baking.png --compression small --quiet
