#!/usr/bin/env bash
# Regenerates docs/gallery.md from the ramps and layers built into texkit, and the pictures in docs/images.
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

# layered OUT SIZE LAYERS [ONLY]: a painted plate and, without ONLY, the tower and the wall.
cp "$root"/presets/materials/* "$work"
layered() {
    local look=(--size "$2" --samples 3 --background '#24262e' --quiet) tail="\"layers\": [$3] }"
    echo '{ "mesh": "plate_low.obj", "normal": { "make": "bake", "high": "plate_high.obj" },
        "albedo": "#35577d", "roughness": 0.45, "size": 768,' "$tail" >"$work/plate.json"
    "$texkit" preview "$work/plate.json" "${look[@]}" --turn 20,15 --zoom 1.1 -o "$1-1.png"
    [ -z "${4:-}" ] || return 0
    echo '{ "mesh": "tower.obj", "size": 512,
        "parts": { "pbr-stone": "pbr-stone.json", "pbr-metal": "pbr-metal.json" },' "$tail" >"$work/tower.json"
    echo '{ "albedo": "stone_albedo.png", "height": "stone_height.png", "roughness": 0.8,
        "normal": { "height-map": "@height", "depth": "2%" },' "$tail" >"$work/wall.json"
    "$texkit" preview "$work/tower.json" "${look[@]}" --turn 15,8 --zoom 1.06 -o "$1-2.png"
    "$texkit" preview "$work/wall.json" "${look[@]}" --mesh plane --zoom 1.3 -o "$1-3.png"
}

# side_by_side OUT FILE...
side_by_side() {
    vips arrayjoin "${*:2}" "$work/sheet.png"
    vips flatten "$work/sheet.png" "$work/opaque.png"
    "$texkit" convert "$work/opaque.png" -o "$1" --quiet
}

layered "$work/before" 400 '' plate
layered "$work/after" 400 '"edge-wear", "dirt"' plate
side_by_side images/layers.png "$work"/{before,after}-1.png
{
    printf '\n## Layers\n\nThe built-in [layers](layers.md), on a painted plate, a tower and a wall.\n\n'
    printf '| Picture | Name | Layer |\n|---|---|---|\n'
    while read -r kind name description; do
        [[ $kind == layer ]] || continue
        layered "$work/$name" 220 "\"$name\""
        side_by_side "images/gallery/layer-$name.jpg" "$work/$name"-?.png
        echo "| ![](images/gallery/layer-$name.jpg) | \`$name\` | $description |"
    done < <("$texkit" presets)
} >>gallery.md
