extends AudioStream
## One of a voice's streams, each of which plays one speaker at a time.

var _voice_number: int
var _index: int


func _init(voice_number: int = 0, index: int = 0) -> void:
	_voice_number = voice_number
	_index = index


func _instantiate_playback() -> AudioStreamPlayback:
	var playback := SalientVoicePlayback.new()
	playback.attach(_voice_number, _index)
	return playback
