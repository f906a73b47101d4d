## The audio bus that NetEffects makes for a project that has none for it.

const CEILING_DB: float = -1.0
## The filter's cutoff with no muffling, and with all of it.
const CLEAR_HZ: float = 16000.0
const MUFFLED_HZ: float = 500.0
const FILTER_NAME: String = "Muffling"


static func ensure(bus: StringName) -> void:
	if AudioServer.get_bus_index(bus) >= 0:
		return
	var index: int = AudioServer.bus_count
	AudioServer.add_bus()
	AudioServer.set_bus_name(index, bus)
	var filter := AudioEffectLowPassFilter.new()
	filter.resource_name = FILTER_NAME
	AudioServer.add_bus_effect(index, filter)
	AudioServer.set_bus_effect_enabled(index, 0, false)
	var limiter := AudioEffectHardLimiter.new()
	limiter.ceiling_db = CEILING_DB
	AudioServer.add_bus_effect(index, limiter)


## Sets the filter of a bus that ensure has made. It leaves a project's own bus alone.
static func muffle(bus: StringName, share: float) -> void:
	var index: int = AudioServer.get_bus_index(bus)
	if index < 0 or AudioServer.get_bus_effect_count(index) == 0:
		return
	var filter := AudioServer.get_bus_effect(index, 0) as AudioEffectLowPassFilter
	if filter != null and filter.resource_name == FILTER_NAME:
		filter.cutoff_hz = CLEAR_HZ * pow(MUFFLED_HZ / CLEAR_HZ, clampf(share, 0.0, 1.0))
		AudioServer.set_bus_effect_enabled(index, 0, share > 0.0)
