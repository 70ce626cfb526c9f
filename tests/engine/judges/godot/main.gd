## Draws the materials and textures that plan.json lists, and prints each picture.
##
## A scene has `id`, `light`, `light_color` and `ambient`, and either `mesh` and `material`, or a
## `model`: a .glb or a .tscn, which is framed as the preview frames it. It may have `turn` as in the
## preview, `shadows`, `omni` for a lamp in place of the sun, `transparent` for the background, and
## `pose`, which turns a model by its skeleton's root bones instead. With `save`, the material is saved
## again and printed.
extends Node

const GENERATE_TANGENTS := 8

var meshes: Dictionary[String, Mesh] = {}


func _ready() -> void:
	print("VERSION {major}.{minor}.{patch}".format(Engine.get_version_info()))
	ResourceLoader.add_resource_format_loader(preload("png_loader.gd").new(), true)
	ResourceLoader.add_resource_format_loader(preload("glb_loader.gd").new(), true)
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
	for scene: Dictionary in plan.godot:
		if scene.get("save"):
			ResourceSaver.save(load(scene.material), scene.material)
			print("SAVED ", scene.id, " ", Marshalls.raw_to_base64(FileAccess.get_file_as_bytes(scene.material)))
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
	view.transparent_bg = scene.get("transparent", false)

	var camera := Camera3D.new()
	camera.set_perspective(30, 1, 10)
	camera.position.z = 4.25
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_CLEAR_COLOR if view.transparent_bg else Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = color_of(scene.ambient)
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	view.add_child(camera)

	var light := Vector3(scene.light[0], scene.light[1], scene.light[2])
	var sun: Light3D = OmniLight3D.new() if scene.get("omni") else DirectionalLight3D.new()
	sun.transform = Transform3D(Basis.looking_at(-light), 2 * light.normalized())
	sun.light_color = color_of(scene.light_color)
	sun.shadow_enabled = scene.get("shadows", false)
	view.add_child(sun)

	var turn: Array = scene.get("turn", [0, 0])
	var basis := Basis(Vector3.RIGHT, deg_to_rad(turn[1])) * Basis(Vector3.UP, deg_to_rad(turn[0]))
	if "model" not in scene:
		var shape := MeshInstance3D.new()
		shape.mesh = mesh_of(scene.mesh)
		shape.material_override = load(scene.material)
		shape.basis = basis
		view.add_child(shape)
		return view

	# The camera moves and the model keeps its size, which outlines in metres depend on.
	var model: Node3D = load(scene.model).instantiate()
	view.add_child(model)
	var bounds := bounds_of(model)
	var centre := Vector3(bounds.x, bounds.y, bounds.z)
	var place := Transform3D(basis, -(basis * centre))
	if scene.get("pose"):
		for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D", true, false):
			var frame := skeleton.global_transform
			for bone in skeleton.get_parentless_bones():
				skeleton.set_bone_pose(bone, frame.affine_inverse() * place * frame * skeleton.get_bone_pose(bone))
	else:
		model.transform = place * model.transform
	camera.set_perspective(30, bounds.w, 10 * bounds.w)
	camera.position.z *= bounds.w
	return view


## The middle of the box around a model, and how far its farthest vertex is from that.
func bounds_of(model: Node3D) -> Vector4:
	var points := PackedVector3Array()
	for node: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		var place := node.global_transform
		if node.skin:
			var skeleton: Skeleton3D = node.get_node(node.skeleton)
			var bone := node.skin.get_bind_bone(0)
			if bone < 0:
				bone = skeleton.find_bone(node.skin.get_bind_name(0))
			place = skeleton.global_transform * skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(0)
		points += place * node.mesh.get_faces()
	var box := AABB(points[0], Vector3.ZERO)
	for point in points:
		box = box.expand(point)
	var centre := box.get_center()
	var radius := 0.0
	for point in points:
		radius = maxf(radius, point.distance_to(centre))
	return Vector4(centre.x, centre.y, centre.z, radius)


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
