## Stands in for the editor's importer, which this runtime lacks. It reads the .import file with
## Godot's own parser, and makes mip levels if that asks for them.
extends ResourceFormatLoader


func _get_recognized_extensions() -> PackedStringArray:
	return ["png"]


func _handles_type(type: StringName) -> bool:
	return type == &"Texture2D"


func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
	var settings := ConfigFile.new()
	if settings.load(path + ".import") != OK or settings.get_value("remap", "importer") != "texture":
		return ERR_FILE_UNRECOGNIZED
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes(path))
	if settings.get_value("params", "mipmaps/generate"):
		image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
