extends RefCounted
## Builds one sound out of layers of filtered noise and tones. A seed always gives the same samples.

const RATE: int = 32000
## A layer has faded by this factor, which is 54 dB, when its time is up.
const FADED: float = 0.002
## The filter of a sweep is tuned again after this many samples.
const BLOCK: int = 32
const PEAK: float = 0.9

var random := RandomNumberGenerator.new()

var _samples := PackedFloat32Array()


func _init(random_seed: int) -> void:
	random.seed = random_seed


## Returns a value changed by up to a share of itself.
func vary(value: float, share: float = 0.15) -> float:
	return value * random.randf_range(1.0 - share, 1.0 + share)


## Adds a band of noise that rises for attack_s and then fades for seconds, while its centre moves from hz to end_hz.
## A higher quality makes the band narrower, at the same loudness.
func noise(start_s: float, gain: float, seconds: float, hz: float, end_hz: float, quality: float = 0.7, attack_s: float = 0.0) -> void:
	var first: int = roundi(start_s * RATE)
	var attack: int = roundi(attack_s * RATE)
	var count: int = attack + roundi(seconds * RATE)
	var decay: float = pow(FADED, 1.0 / (count - attack))
	var level: float = 1.0 if attack == 0 else 0.0
	var rise: float = 1.0 / maxi(attack, 1)
	var band: float = 0.0
	var low: float = 0.0
	_reserve(first + count)
	for block: int in range(0, count, BLOCK):
		# A state-variable filter with trapezoidal integration, which is stable at any frequency.
		var centre_hz: float = hz * pow(end_hz / hz, float(block) / count)
		var step: float = tan(PI * centre_hz / RATE)
		var feedback: float = 1.0 / (1.0 + step * (step + 1.0 / quality))
		var scale: float = gain * sqrt(RATE / (centre_hz * quality))
		for i: int in range(block, mini(block + BLOCK, count)):
			var passed: float = feedback * (band + step * (random.randf() - 0.5 - low))
			band = 2.0 * passed - band
			low += 2.0 * step * passed
			level = level + rise if i < attack else level * decay
			_samples[first + i] += passed * level * scale


## Adds a sine that fades for seconds, while its pitch moves from hz to end_hz.
func tone(start_s: float, gain: float, seconds: float, hz: float, end_hz: float) -> void:
	var first: int = roundi(start_s * RATE)
	var count: int = roundi(seconds * RATE)
	var decay: float = pow(FADED, 1.0 / count)
	var glide: float = pow(end_hz / hz, 1.0 / count)
	var step: float = TAU * hz / RATE
	var phase: float = 0.0
	_reserve(first + count)
	for i: int in range(first, first + count):
		_samples[i] += sin(phase) * gain
		phase += step
		step *= glide
		gain *= decay


## Adds the ring of something struck: overtones of hz at some ratios. The higher ones fade sooner.
func ring(start_s: float, gain: float, seconds: float, hz: float, ratios: Array[float]) -> void:
	for ratio: float in ratios:
		tone(start_s, gain / sqrt(ratio), seconds / sqrt(ratio), hz * ratio, hz * ratio)


## Adds clicks at random over some seconds, each quieter than the last, as gravel or debris makes.
func grains(start_s: float, gain: float, seconds: float, count: int, hz: float) -> void:
	for i: int in count:
		var share: float = (i + random.randf()) / count
		var grain_hz: float = vary(hz, 0.5)
		noise(start_s + share * seconds, vary(gain, 0.6) * (1.0 - 0.9 * share), 0.015, grain_hz, grain_hz, 2.0)


## Adds bubbles at random over some seconds. A bubble's pitch rises as it nears the surface.
func bubbles(start_s: float, gain: float, seconds: float, count: int, hz: float) -> void:
	for i: int in count:
		var share: float = (i + random.randf()) / count
		var bubble_hz: float = vary(hz, 0.6)
		tone(start_s + share * seconds, vary(gain, 0.5) * (1.0 - 0.8 * share), 0.07, bubble_hz, bubble_hz * 1.9)


## Returns the sound at full scale. A drive above 1 flattens its peaks, which makes the rest louder.
func finish(drive: float = 1.0) -> AudioStreamWAV:
	var peak: float = 0.0
	for sample: float in _samples:
		peak = maxf(peak, absf(sample))
	var into: float = drive / peak
	var out: float = PEAK * 32767.0 / tanh(drive)
	var bytes := PackedByteArray()
	bytes.resize(2 * _samples.size())
	for i: int in _samples.size():
		bytes.encode_s16(2 * i, roundi(tanh(_samples[i] * into) * out))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = bytes
	return stream


## Returns a loop of some seconds. What sounds beyond its end is added to its start, so it has no seam.
func finish_loop(seconds: float, drive: float = 1.0) -> AudioStreamWAV:
	var count: int = roundi(seconds * RATE)
	for i: int in range(count, _samples.size()):
		_samples[i % count] += _samples[i]
	_samples.resize(count)
	var stream: AudioStreamWAV = finish(drive)
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = count
	return stream


func _reserve(count: int) -> void:
	if count > _samples.size():
		_samples.resize(count)
