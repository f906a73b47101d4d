## How each built-in sound is synthesized. A name is a kind of sound, or a kind, a dot and a variety of it.

const _Synthesizer := preload("synthesizer.gd")

## For each gun: the pitch of its thump and of its blast, and how long its echo lasts.
const GUNS: Dictionary[String, Array] = {
	"rifle": [150.0, 1500.0, 0.9], "light": [210.0, 2300.0, 0.5], "heavy": [115.0, 1000.0, 1.0],
	"sniper": [95.0, 1250.0, 1.6], "shotgun": [85.0, 700.0, 1.1], "cannon": [55.0, 380.0, 2.4],
}
## The overtones of a steel bar and of a plank.
const STEEL: Array[float] = [1.0, 1.59, 2.76, 3.9]
const PLANK: Array[float] = [1.0, 1.7, 2.9]
## The sounds that repeat have several takes. Those that a match needs first come first.
const TAKES: Dictionary[String, int] = {
	"shot.rifle": 2, "shot.light": 2, "shot.heavy": 2, "shot.sniper": 1, "shot.shotgun": 1,
	"step.stone": 3, "step.dirt": 3, "step.grass": 3, "step.wood": 3, "step.metal": 3, "step.water": 3,
	"impact.stone": 3, "impact.dirt": 2, "impact.grass": 2, "impact.wood": 2, "impact.metal": 3, "impact.water": 2,
	"impact.glass": 2, "impact.flesh": 2,
	"hit": 1, "kill": 1, "hurt": 1, "near_miss": 3, "distant_shot": 2, "reload": 1, "reloaded": 1, "draw": 1,
	"jump": 1, "land": 1, "splash": 1, "stroke": 2, "swing": 1, "build": 1, "destroyed": 1,
	"launch.throw": 1, "launch.rocket": 1, "launch.cannon": 1, "explosion": 2, "smoke": 1,
	"engine.light": 1, "engine.heavy": 1, "tracks": 1,
}


static func make(sound: String, take: int) -> AudioStreamWAV:
	var synth := _Synthesizer.new(sound.hash() + take)
	var variety: String = sound.get_slice(".", 1)
	match sound.get_slice(".", 0):
		"shot":
			return _shot(synth, variety)
		"launch":
			return _launch(synth, variety)
		"explosion":
			return _explosion(synth)
		"engine":
			return _engine(synth, variety == "heavy")
		"tracks":
			return _tracks(synth)
		"step":
			# The heel, and then the sole.
			_footfall(synth, variety, 0.0, 1.0)
			_footfall(synth, variety, synth.vary(0.06), 0.5)
		"impact":
			_impact(synth, variety)
		"reload", "reloaded", "draw":
			_handling(synth, sound)
		_:
			_other(synth, sound)
	return synth.finish()


static func _shot(synth: _Synthesizer, gun: String) -> AudioStreamWAV:
	var thump_hz: float = GUNS[gun][0]
	var blast_hz: float = GUNS[gun][1]
	var echo_s: float = GUNS[gun][2]
	synth.noise(0.0, 0.9, 0.025, 6000.0, 3500.0, 0.5)
	synth.noise(0.0, 1.0, 0.22 * echo_s, blast_hz, blast_hz * 0.3, 0.6)
	synth.tone(0.0, 0.7, 0.2 * echo_s, thump_hz, thump_hz * 0.4)
	synth.noise(0.02, 0.11, echo_s, blast_hz * 0.55, blast_hz * 0.14, 1.0, 0.03)
	synth.ring(synth.vary(0.045), 0.05, 0.05, 1900.0, STEEL)
	return synth.finish(2.4)


static func _launch(synth: _Synthesizer, variety: String) -> AudioStreamWAV:
	if variety == "cannon":
		return _shot(synth, variety)
	if variety == "rocket":
		synth.tone(0.0, 1.2, 0.25, 110.0, 45.0)
		synth.noise(0.0, 0.9, 0.2, 900.0, 300.0)
		synth.noise(0.02, 0.5, 1.4, 2600.0, 600.0, 1.2, 0.06)
		return synth.finish(1.8)
	synth.ring(0.0, 0.12, 0.15, 2900.0, STEEL)
	synth.noise(0.02, 0.1, 0.25, 500.0, 1300.0, 1.5, 0.08)
	return synth.finish()


static func _explosion(synth: _Synthesizer) -> AudioStreamWAV:
	synth.noise(0.0, 0.8, 0.09, 3000.0, 900.0, 0.5)
	synth.tone(0.0, 1.6, 0.9, synth.vary(75.0), 26.0)
	synth.noise(0.0, 1.0, 1.0, 520.0, 90.0, 0.7, 0.005)
	synth.noise(0.05, 0.4, 2.6, 140.0, 45.0, 1.0, 0.1)
	synth.grains(0.25, 0.09, 1.3, 40, 2200.0)
	return synth.finish(2.6)


# One second of firing strokes at idle. Playing it faster raises the engine's speed.
static func _engine(synth: _Synthesizer, heavy: bool) -> AudioStreamWAV:
	var strokes: int = 24 if heavy else 36
	var exhaust_hz: float = 68.0 if heavy else 105.0
	for i: int in strokes:
		var at: float = (i + synth.random.randf() * 0.06) / strokes
		var gain: float = synth.vary(1.0 if i % 4 == 0 else 0.7)
		synth.tone(at, gain, 0.1, exhaust_hz, exhaust_hz * 0.8)
		synth.noise(at, 0.8 * gain, 0.06, exhaust_hz * 5.0, exhaust_hz * 2.5, 1.2, 0.002)
		synth.noise(at + 0.012, 0.04, 0.015, 2200.0, 2200.0, 2.0)
	return synth.finish_loop(1.0, 1.5)


static func _tracks(synth: _Synthesizer) -> AudioStreamWAV:
	var links: int = 14
	for i: int in links:
		var at: float = (i + synth.random.randf() * 0.25) / links
		synth.ring(at, synth.vary(0.3, 0.4), 0.09, synth.vary(620.0, 0.2), STEEL)
		synth.noise(at, 0.25, 0.14, 260.0, 180.0, 1.0, 0.004)
	synth.noise(0.1, 0.03, 0.6, 2900.0, 3300.0, 40.0, 0.2)
	return synth.finish_loop(1.0)


static func _footfall(synth: _Synthesizer, surface: String, at: float, gain: float) -> void:
	match surface:
		"stone":
			synth.noise(at, gain, 0.04, synth.vary(2000.0), 1300.0, 1.3, 0.001)
			synth.tone(at, 0.6 * gain, 0.05, synth.vary(170.0), 110.0)
		"dirt":
			synth.noise(at, gain, 0.09, synth.vary(260.0), 150.0, 1.0, 0.005)
			synth.grains(at, 0.35 * gain, 0.09, 9, 1500.0)
		"grass":
			synth.noise(at, 0.35 * gain, 0.08, synth.vary(170.0), 110.0, 1.0, 0.008)
			synth.noise(at, 0.45 * gain, 0.16, synth.vary(5200.0), 3600.0, 1.0, 0.03)
		"wood":
			synth.ring(at, gain, 0.14, synth.vary(210.0, 0.1), PLANK)
			synth.noise(at, 0.3 * gain, 0.03, 900.0, 700.0, 1.5)
		"metal":
			synth.ring(at, 0.6 * gain, 0.32, synth.vary(540.0, 0.1), STEEL)
			synth.noise(at, 0.5 * gain, 0.025, 3000.0, 2200.0, 1.0)
		"water":
			synth.noise(at, 0.4 * gain, 0.28, synth.vary(900.0), 2800.0, 1.0, 0.03)
			synth.bubbles(at + 0.02, 0.3 * gain, 0.22, 6, 650.0)


static func _impact(synth: _Synthesizer, surface: String) -> void:
	match surface:
		"stone":
			synth.noise(0.0, 1.0, 0.06, synth.vary(3200.0), 1700.0, 0.9)
			synth.grains(0.02, 0.22, 0.22, 10, 3600.0)
		"dirt":
			synth.noise(0.0, 1.0, 0.12, synth.vary(420.0), 160.0, 1.0, 0.002)
			synth.grains(0.03, 0.14, 0.25, 12, 1400.0)
		"grass":
			synth.noise(0.0, 0.8, 0.1, synth.vary(300.0), 140.0, 1.0, 0.003)
			synth.noise(0.0, 0.4, 0.2, 4800.0, 3200.0, 1.0, 0.01)
		"wood":
			synth.ring(0.0, 1.0, 0.12, synth.vary(430.0), PLANK)
			synth.noise(0.0, 0.7, 0.035, 1500.0, 900.0, 1.2)
			synth.grains(0.015, 0.15, 0.08, 4, 2400.0)
		"metal":
			synth.ring(0.0, 0.7, 0.42, synth.vary(1500.0, 0.25), STEEL)
			synth.noise(0.0, 0.9, 0.02, 5500.0, 4000.0)
		"glass":
			synth.noise(0.0, 0.8, 0.05, 7000.0, 5000.0)
			for i: int in 12:
				var hz: float = synth.vary(6000.0, 0.45)
				synth.tone(synth.vary(0.025, 0.4) * i, 0.5 - 0.035 * i, 0.12, hz, hz)
		"water":
			synth.tone(0.0, 0.8, 0.09, synth.vary(420.0), 1100.0)
			synth.noise(0.0, 0.45, 0.3, 1500.0, 4200.0, 1.0, 0.008)
			synth.bubbles(0.08, 0.2, 0.25, 5, 1200.0)
		"flesh":
			synth.tone(0.0, 1.0, 0.11, synth.vary(150.0), 70.0)
			synth.noise(0.0, 0.5, 0.06, 700.0, 300.0, 1.2, 0.002)


static func _handling(synth: _Synthesizer, sound: String) -> void:
	match sound:
		"reload": # The catch, and the magazine as it slides out.
			_click(synth, 0.0, 0.7, 1700.0)
			synth.noise(0.06, 0.12, 0.14, 2400.0, 1500.0, 3.0, 0.05)
			_click(synth, 0.22, 0.4, 1100.0)
		"reloaded": # The magazine goes in, and the bolt back and forth.
			_click(synth, 0.0, 1.0, 800.0)
			synth.noise(0.16, 0.14, 0.06, 1800.0, 2800.0, 3.0, 0.04)
			_click(synth, 0.25, 0.5, 1900.0)
			_click(synth, 0.34, 0.9, 1300.0)
		"draw":
			synth.noise(0.0, 0.15, 0.16, 1200.0, 2400.0, 0.8, 0.07)
			_click(synth, 0.15, 0.4, 1500.0)


static func _click(synth: _Synthesizer, at: float, gain: float, hz: float) -> void:
	synth.noise(at, gain, 0.02, hz * 2.0, hz * 1.4, 1.2)
	synth.ring(at, 0.4 * gain, 0.06, hz, STEEL)


static func _other(synth: _Synthesizer, sound: String) -> void:
	match sound:
		"hit":
			synth.ring(0.0, 1.0, 0.06, 1700.0, [1.0, 2.0])
		"kill":
			synth.ring(0.0, 0.8, 0.1, 1100.0, [1.0, 2.0])
			synth.ring(0.07, 1.0, 0.3, 1650.0, [1.0, 2.0])
		"hurt":
			synth.tone(0.0, 1.0, 0.28, 110.0, 48.0)
			synth.noise(0.0, 0.4, 0.12, 420.0, 180.0, 1.2, 0.003)
		"near_miss": # The crack of the shock wave, and a hiss that falls as the bullet passes.
			synth.noise(0.0, 1.0, 0.012, 6500.0, 5000.0, 0.5)
			synth.noise(0.0, 0.3, 0.17, synth.vary(4200.0), 1100.0, 6.0, 0.015)
		"distant_shot":
			synth.noise(0.0, 1.0, 0.13, synth.vary(480.0), 200.0, 1.4, 0.002)
			synth.noise(0.09, 0.2, 0.9, 300.0, 130.0, 1.4, 0.06)
		"jump":
			synth.noise(0.0, 1.0, 0.13, 700.0, 1700.0, 0.9, 0.04)
		"land":
			synth.tone(0.0, 1.0, 0.16, 105.0, 55.0)
			synth.noise(0.0, 0.4, 0.1, 380.0, 200.0, 1.0, 0.003)
			synth.grains(0.03, 0.12, 0.12, 5, 2600.0)
		"splash":
			synth.noise(0.0, 0.7, 0.3, 240.0, 130.0, 1.0, 0.01)
			synth.noise(0.0, 0.7, 0.9, 1100.0, 3800.0, 0.8, 0.04)
			synth.bubbles(0.08, 0.45, 0.7, 20, 620.0)
		"stroke":
			synth.noise(0.0, 0.4, 0.5, 520.0, 1500.0, 1.2, 0.16)
			synth.bubbles(0.12, 0.2, 0.4, 8, 480.0)
		"swing":
			synth.noise(0.0, 1.0, 0.2, 450.0, 2100.0, 2.5, 0.09)
		"build":
			for i: int in 3:
				synth.ring(0.13 * i, 1.0, 0.11, synth.vary(190.0), PLANK)
				synth.grains(0.13 * i, 0.2, 0.08, 4, 1500.0)
		"destroyed":
			synth.noise(0.0, 0.8, 0.5, 700.0, 160.0, 0.8, 0.004)
			for i: int in 7:
				synth.ring(synth.vary(0.07, 0.3) * i, 0.9 - 0.11 * i, 0.12, synth.vary(330.0, 0.5), PLANK)
			synth.grains(0.05, 0.3, 0.7, 24, 1900.0)
		"smoke":
			synth.tone(0.0, 1.0, 0.1, 260.0, 110.0)
			synth.noise(0.03, 0.3, 3.5, 4600.0, 2800.0, 1.0, 0.25)
