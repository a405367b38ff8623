# Moves a KinematicBody for each player of job.json with move_and_slide_with_snap, keeping the
# velocity that it returns, and writes their feet to runs.json.
extends SceneTree

var job: Dictionary
var character: Dictionary
var bodies := []
var velocities := []
var runs := []
var frame := 0


func vector(map: Dictionary) -> Vector3:
	return Vector3(map.x, map.y, map.z)


func add_body(body: PhysicsBody, shape: Shape, place: Transform) -> void:
	var collider := CollisionShape.new()
	collider.shape = shape
	collider.transform = place
	body.add_child(collider)
	root.add_child(body)


func add_level() -> void:
	var corners := PoolVector3Array()
	for corner in job.corners:
		corners.append(vector(corner))
	var shape := ConcavePolygonShape.new()
	shape.set_faces(corners)
	var level := StaticBody.new()
	level.collision_mask = 0
	add_body(level, shape, Transform())


func add_player(start: Vector3) -> void:
	var shape := CapsuleShape.new()
	shape.radius = character.RADIUS
	shape.height = character.HEIGHT - 2 * character.RADIUS
	var body := KinematicBody.new()
	body.collision_layer = 0
	body.translation = start
	add_body(body, shape, Transform(Basis(Vector3.RIGHT, PI / 2), Vector3.UP * character.HEIGHT / 2))
	bodies.append(body)
	velocities.append(Vector3())
	runs.append([])


func move(body: KinematicBody, velocity: Vector3, keys: Dictionary) -> Vector3:
	var rise: float = velocity.y - character.GRAVITY * character.FRAME
	if job.clampsRise:
		rise = min(rise, character.JUMP_SPEED)
	var snap: Vector3 = Vector3.DOWN * character.STEP
	if keys.jump and body.is_on_floor():
		rise = character.JUMP_SPEED
		snap = Vector3()
	var wish := Vector3(keys.x * character.SPEED, rise, keys.z * character.SPEED)
	return body.move_and_slide_with_snap(wish, snap, Vector3.UP, true, 4, character.SLOPE_LIMIT)


func _initialize() -> void:
	var file := File.new()
	file.open("res://job.json", File.READ)
	job = parse_json(file.get_as_text())
	character = job.character
	add_level()
	for player in job.players:
		add_player(vector(player.start))


func _iteration(_delta: float) -> bool:
	for i in bodies.size():
		var body: KinematicBody = bodies[i]
		velocities[i] = move(body, velocities[i], job.players[i].frames[frame])
		if (frame + 1) % int(character.FRAMES_PER_TICK) == 0:
			var feet := body.translation
			runs[i].append([feet.x, feet.y, feet.z, int(body.is_on_floor())])
	frame += 1
	if frame == job.players[0].frames.size():
		quit()
	return false


func _finalize() -> void:
	var file := File.new()
	file.open("res://runs.json", File.WRITE)
	file.store_string(to_json(runs))
	file.close()
