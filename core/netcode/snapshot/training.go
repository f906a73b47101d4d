package snapshot

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/internal/bitio"
)

// trainedCodesFile is what Usage.TrainedCodes made of some fights. It is part of the protocol. Each line has a codeKey,
// and then the length of each symbol's code as a hexadecimal digit.
//
//go:embed trained_codes.txt
var trainedCodesFile string

var trainedCodes = func() map[codeKey]*bitio.PrefixCode {
	codes := map[codeKey]*bitio.PrefixCode{}
	for line := range strings.Lines(trainedCodesFile) {
		key, trained, err := parseTrainedCode(line)
		if err != nil {
			panic(fmt.Sprintf("snapshot: trained_codes.txt has %q: %v", line, err))
		}
		codes[key] = trained
	}
	return codes
}()

const lengthDigits = "0123456789abc"

func parseTrainedCode(line string) (key codeKey, trained *bitio.PrefixCode, err error) {
	words := strings.Fields(line)
	if len(words) != 5 {
		return key, nil, strconv.ErrSyntax
	}
	key.name = words[0]
	for i, number := range []*int{&key.ageGroup, &key.coarse, &key.context} {
		*number, err = strconv.Atoi(words[1+i])
		if err != nil {
			return key, nil, err
		}
	}
	lengths := []byte(words[4])
	for i, digit := range lengths {
		lengths[i] = uint8(strings.IndexByte(lengthDigits, digit))
	}
	trained, err = bitio.NewPrefixCode(lengths)
	return key, trained, err
}

// symbolCounts says how often a decoder read each symbol of a code.
type symbolCounts struct {
	code   *code
	counts [bitio.MaxSymbols]uint64
}

func (u *Usage) count(c *code, value uint32) {
	if u.symbols == nil {
		u.symbols = map[*codeKey]*symbolCounts{}
	}
	if u.symbols[c.key] == nil {
		u.symbols[c.key] = &symbolCounts{code: c}
	}
	symbol, _ := c.symbolOf(value)
	u.symbols[c.key].counts[symbol]++
}

const (
	// minSamples is how often a code must have been used to be trained.
	minSamples = 150
	// The plain code gets one part in plainShare of the weight. A value that the training never saw, as under other
	// rules, then costs at most about 6 bits more than it would with no training.
	plainShare = 64
)

// TrainedCodes returns the file of the codes that best fit the snapshots that were counted.
func (u *Usage) TrainedCodes() string {
	all := slices.SortedFunc(maps.Values(u.symbols), func(x, y *symbolCounts) int {
		a, b := x.code.key, y.code.key
		return cmp.Or(cmp.Compare(a.name, b.name), a.ageGroup-b.ageGroup, a.coarse-b.coarse, a.context-b.context)
	})
	var file []byte
	for _, counts := range all {
		key, lengths := counts.code.key, counts.codeLengths()
		if lengths == nil {
			continue
		}
		file = fmt.Appendf(file, "%s %d %d %d ", key.name, key.ageGroup, key.coarse, key.context)
		for _, length := range lengths {
			file = append(file, lengthDigits[length])
		}
		file = append(file, '\n')
	}
	return string(file)
}

// codeLengths returns nil if there are too few samples.
func (s *symbolCounts) codeLengths() []uint8 {
	var samples uint64
	for _, count := range &s.counts {
		samples += count
	}
	if samples < minSamples {
		return nil
	}
	const fractionBits = 24
	weights := make([]uint64, s.code.symbols())
	for symbol := range weights {
		first, extraBits := s.code.firstOf(uint32(symbol))
		plain := samples << fractionBits >> (s.code.plainBits(first+1<<extraBits/2) - extraBits)
		weights[symbol] = (plainShare-1)*s.counts[symbol]<<fractionBits + plain
	}
	return bitio.CodeLengths(weights)
}
