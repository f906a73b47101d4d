extends Label
## Shows the score, and the last thing that happened to a flag.

const NEWS: Dictionary[StringName, String] = {
	&"capture_the_flag.flag_taken": "A flag is taken",
	&"capture_the_flag.flag_dropped": "A flag is dropped",
	&"capture_the_flag.flag_returned": "A flag is back home",
	&"capture_the_flag.flag_captured": "A flag is captured",
}

@export var client: NetClient

var _news: String = ""


func _ready() -> void:
	for event: StringName in NEWS:
		client.get_event(event).connect(_on_news.bind(NEWS[event]).unbind(3))


func _process(_delta: float) -> void:
	var state: NetMatch = client.match_state
	text = "Blue %d : %d Red\n%s" % [state.get_score(1), state.get_score(2), _news]


func _on_news(news: String) -> void:
	_news = news
