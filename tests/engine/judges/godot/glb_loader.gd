## Stands in for the editor's scene importer. It follows the external materials of the .import file.
extends ResourceFormatLoader

const GENERATE_TANGENTS := 8


func _get_recognized_extensions() -> PackedStringArray:
	return ["glb"]


func _handles_type(type: StringName) -> bool:
	return type == &"PackedScene"


func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(path, state, GENERATE_TANGENTS) != OK:
		return ERR_FILE_CORRUPT
	var root := document.generate_scene(state)
	var settings := ConfigFile.new()
	settings.load(path + ".import")
	var materials: Dictionary = settings.get_value("params", "_subresources", {}).get("materials", {})
	for node: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		for i in node.mesh.get_surface_count():
			var own := node.mesh.surface_get_material(i)
			var chosen: Dictionary = materials.get(own.resource_name, {}) if own else {}
			if chosen.get("use_external/enabled", false):
				node.mesh.surface_set_material(i, load(chosen["use_external/path"]))
	var packed := PackedScene.new()
	packed.pack(root)
	return packed
