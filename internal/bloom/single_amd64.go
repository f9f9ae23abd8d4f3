//lint:file-ignore U1000 single_amd64.h reads these constants

package bloom

// Multiplying a 64-bit hash by multiplierN and adding incrementN makes N remixes at once.
const (
	multiplier1, increment1 = remixMultiplier, golden
	multiplier2, increment2 = multiplier1 * remixMultiplier % (1 << 64), (increment1*remixMultiplier + golden) % (1 << 64)
	multiplier3, increment3 = multiplier2 * remixMultiplier % (1 << 64), (increment2*remixMultiplier + golden) % (1 << 64)
	multiplier4, increment4 = multiplier3 * remixMultiplier % (1 << 64), (increment3*remixMultiplier + golden) % (1 << 64)
)
