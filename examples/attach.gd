# Connects Godot 3 to `kibitzer serve --listen 127.0.0.1:7420` and has it play Filler against itself.
#
# In a game, extend Node instead: `_init` becomes `_ready`, and `_idle` becomes `_process`.
extends SceneTree

const URL = "ws://127.0.0.1:7420"
const SETUP = {"game": "fill", "rules": {"preset": "filler"}}

var socket = WebSocketClient.new()
var last_id = 0
var handlers = {}  # For each request's id, the function that takes its result.

func _init():
	# In KiB and in messages, for input and then output. A large State does not fit the default of 64 KiB.
	socket.set_buffers(8192, 1024, 8192, 1024)
	socket.connect("connection_established", self, "on_connected")
	socket.connect("data_received", self, "on_message")
	socket.connect("connection_error", self, "fail", ["cannot connect to " + URL])
	socket.connect("connection_closed", self, "on_closed")
	if socket.connect_to_url(URL) != OK:
		fail("cannot connect to " + URL)

func _idle(_delta):
	socket.poll()  # It never waits, so frames go on while the engine thinks.

func request(method, params, handler):
	last_id += 1
	handlers[last_id] = handler
	var message = {"jsonrpc": "2.0", "id": last_id, "method": method, "params": params}
	socket.get_peer(1).put_packet(to_json(message).to_utf8())

func on_connected(_protocol):
	socket.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
	request("setPosition", SETUP, "on_state")

func on_message():
	var message = parse_json(socket.get_peer(1).get_packet().get_string_from_utf8())
	if message.has("error"):
		fail(message.error.message)
	elif message.has("result"):  # Anything else is a notification, such as `info`.
		var id = int(message.id)  # Godot reads every number as a float.
		call(handlers[id], message.result)
		handlers.erase(id)

func on_state(state):
	if state.over:
		print("final score %d : %d" % state.scores)
		quit()
	else:
		request("analyse", {"timeMs": 100}, "on_analysis")

func on_analysis(analysis):
	print("player %d plays %s" % [analysis.player, analysis.bestMove])
	request("play", {"move": analysis.bestMove}, "on_state")

func on_closed(_was_clean):
	fail("the connection was lost")

func fail(why):
	printerr(why)
	quit(1)
