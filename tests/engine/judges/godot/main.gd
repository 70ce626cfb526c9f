## Draws the materials and textures that plan.json lists, and prints each picture.
extends Node

const GENERATE_TANGENTS := 8

var meshes: Dictionary[String, Mesh] = {}


func _ready() -> void:
	print("VERSION {major}.{minor}.{patch}".format(Engine.get_version_info()))
	ResourceLoader.add_resource_format_loader(preload("png_loader.gd").new(), true)
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://plan.json"))
	var views: Dictionary[String, SubViewport] = {}
	for scene: Dictionary in plan.godot:
		views[scene.id] = view_of_scene(scene, plan.size)
	for texture: Dictionary in plan.textures:
		views[texture.id] = view_of_texture(load(texture.path))
	await RenderingServer.frame_post_draw
	for id in views:
		var png := views[id].get_texture().get_image().save_png_to_buffer()
		print("PICTURE ", id, " ", Marshalls.raw_to_base64(png))
	print("FINISHED")


func add_view(size: Vector2i) -> SubViewport:
	var view := SubViewport.new()
	view.size = size
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	add_child(view)
	return view


func color_of(srgb: Array) -> Color:
	return Color(srgb[0], srgb[1], srgb[2])


## Godot makes the tangents that a file lacks, as it does on import.
func mesh_of(path: String) -> Mesh:
	if path not in meshes:
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_file(path, state, GENERATE_TANGENTS)
		meshes[path] = state.get_meshes()[0].mesh.get_mesh()
	return meshes[path]


func view_of_scene(scene: Dictionary, size: int) -> SubViewport:
	var view := add_view(Vector2i(size, size))
	view.own_world_3d = true

	var camera := Camera3D.new()
	camera.set_perspective(30, 1, 10)
	camera.position.z = 4.25
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = color_of(scene.ambient)
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	view.add_child(camera)

	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-Vector3(scene.light[0], scene.light[1], scene.light[2]))
	sun.light_color = color_of(scene.light_color)
	view.add_child(sun)

	var model := MeshInstance3D.new()
	model.mesh = mesh_of(scene.mesh)
	if "material" in scene:
		model.material_override = load(scene.material)
	view.add_child(model)
	return view


## Texel for texel, with its alpha in the lower half.
func view_of_texture(texture: Texture2D) -> SubViewport:
	if not texture:
		return add_view(Vector2i(2, 2))
	var view := add_view(texture.get_size() * Vector2(1, 2))
	view.disable_3d = true
	var sheet := ColorRect.new()
	sheet.size = view.size
	sheet.material = ShaderMaterial.new()
	sheet.material.shader = preload("texels.gdshader")
	sheet.material.set_shader_parameter("map", texture)
	view.add_child(sheet)
	return view
