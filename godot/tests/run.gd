extends SceneTree
## Runs every test_ method of the suites here, or those whose names contain an argument:
## godot --headless --fixed-fps 144 --path godot -s tests/run.gd [-- NAME...]

const SUITES = ["idioms", "platforms", "levels", "things", "mistakes", "saves", "online", "random"]


class Errors:
	extends Logger
	var seen = []

	func _log_error(_function, file, _line, code, rationale, _editor, _type, _traces):
		# On a busy machine, frames without a pause outrun Jolt's threads, and it warns of that.
		if not file.ends_with("jolt_job_system.cpp"):
			seen.append(code + rationale)


func _initialize():
	var errors = Errors.new()
	OS.add_logger(errors)
	physics_interpolation = OS.get_environment("INTERPOLATE") != ""
	var wanted = Array(OS.get_cmdline_user_args())
	var counts = [0, 0]
	await process_frame
	for suite in SUITES:
		var script = load("res://tests/%s.gd" % suite)
		if script == null or not script.can_instantiate():
			counts[1] += 1
			continue
		for method in script.get_script_method_list():
			var title = "%s.%s" % [suite, method.name]
			var is_wanted = wanted.is_empty() or wanted.any(func(it): return it in title)
			if method.name.begins_with("test_") and is_wanted:
				var faults = await play(script, method.name, errors)
				counts[0 if faults.is_empty() else 1] += 1
				for fault in faults:
					print("FAILED %s: %s" % [title, fault])
	OS.remove_logger(errors)
	print("%d passed, %d failed" % counts)
	quit(0 if counts[0] > 0 and counts[1] == 0 else 1)


## Any error that a test has not asked for fails it.
func play(script, method, errors):
	var test = script.new()
	test.errors = errors.seen
	root.add_child(test)
	await test.call(method)
	var faults = test.faults
	if test.checks == 0:
		faults.append("it checked nothing")
	paused = false
	Engine.time_scale = 1
	test.queue_free()
	await process_frame
	await process_frame
	faults.append_array(errors.seen.slice(0, 2))
	errors.seen.clear()
	return faults
