package settings

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
)

const (
	envPrefix = "SALIENT_"
	// maxItems and maxTextBytes bound every list and every text.
	maxItems, maxTextBytes = 256, 4096
)

// A field is one setting. Its key is dotted, as in match.score_limit.
type field struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

func (s *Settings) fields() []field { return fieldsOf(reflect.ValueOf(s).Elem(), "") }

func fieldsOf(table reflect.Value, prefix string) (fields []field) {
	for f, value := range table.Fields() {
		switch key := f.Tag.Get("toml"); {
		case key == "":
		case value.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(value, prefix+key+".")...)
		default:
			fields = append(fields, field{prefix + key, f.Tag, value})
		}
	}
	return fields
}

func (f field) flag() string { return strings.NewReplacer("_", "-", ".", "-").Replace(f.key) }
func (f field) env() string  { return envPrefix + strings.ToUpper(strings.ReplaceAll(f.key, ".", "_")) }

func (f field) is(trait string) bool {
	return slices.Contains(strings.Split(f.tag.Get("is"), ","), trait)
}

// setText takes a value from a flag or a variable. Like those of set, its errors complete a sentence
// that starts with the setting's name.
func (f field) setText(text string) error {
	var value any = text
	var parsed any
	var err error
	switch f.value.Interface().(type) {
	case int, float32, float64:
		parsed, err = strconv.ParseFloat(text, 64)
	case bool:
		parsed, err = strconv.ParseBool(text)
	case map[string]int:
		return f.setCounts(text)
	case []string:
		var items []any
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, strings.TrimSpace(item))
		}
		if text == "" {
			items = nil
		}
		parsed = items
	}
	if parsed != nil && err == nil {
		value = parsed
	}
	return f.set(value)
}

// set takes a value as TOML has it.
func (f field) set(value any) error {
	switch to := f.value.Addr().Interface().(type) {
	case *string:
		if text, ok := value.(string); ok {
			*to = text
			return f.checkText(text)
		}
	case *[]string:
		if items, ok := value.([]any); ok {
			return f.setList(to, items)
		}
	case *map[string]int:
		if _, ok := value.(map[string]any); ok {
			return nil // each of its entries goes through setCount
		}
	case *bool:
		if truth, ok := value.(bool); ok {
			*to = truth
			return nil
		}
	case *int:
		low, high := f.bounds()
		if whole, ok := textfile.Whole(value); ok && whole >= low && whole <= high {
			*to = whole
			return nil
		}
	case *float32, *float64:
		if number, ok := textfile.Number(value); ok && math.Abs(number) <= math.MaxFloat32 {
			f.value.SetFloat(number)
			return nil
		}
	case *time.Duration:
		if length, err := parseDuration(fmt.Sprint(value)); err == nil && length >= 0 {
			*to = length
			return nil
		}
	}
	if f.is("secret") {
		return fmt.Errorf("must be %s", f.expected())
	}
	return fmt.Errorf("is %s, and must be %s", textfile.Describe(value), f.expected())
}

// parseDuration also takes whole days, as 30d.
func parseDuration(text string) (time.Duration, error) {
	count, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseUint(count, 10, 16)
	return time.Duration(days) * 24 * time.Hour, err
}

func (f field) setList(to *[]string, items []any) error {
	if len(items) > maxItems {
		return fmt.Errorf("has %d entries; the limit is %d", len(items), maxItems)
	}
	*to = nil
	for _, item := range items {
		text, ok := item.(string)
		if !ok || text == "" {
			return fmt.Errorf("has %s as an entry, and each must be text that is not empty", textfile.Describe(item))
		}
		if err := f.checkText(text); err != nil {
			return err
		}
		*to = append(*to, text)
	}
	return nil
}

// setCounts takes entries as NAME=N,NAME=N.
func (f field) setCounts(text string) error {
	for entry := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(entry, "=")
		count, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
		if err != nil {
			return fmt.Errorf("is %s, and must be NAME=N,NAME=N", textfile.Describe(text))
		}
		if err := f.setCount(strings.TrimSpace(name), count); err != nil {
			return err
		}
	}
	return nil
}

// setCount changes one entry of a table of numbers, and leaves the others as they were.
func (f field) setCount(name string, value any) error {
	var count int
	if err := (field{value: reflect.ValueOf(&count).Elem()}).set(value); err != nil {
		return err
	}
	counts := map[string]int{}
	maps.Copy(counts, f.value.Interface().(map[string]int))
	counts[name] = count
	if name == "" || f.checkText(name) != nil || len(counts) > maxItems {
		return fmt.Errorf("must have printable names, and at most %d of them", maxItems)
	}
	f.value.Set(reflect.ValueOf(counts))
	return nil
}

func (f field) bounds() (low, high int) {
	if _, err := fmt.Sscanf(f.tag.Get("range"), "%d,%d", &low, &high); err != nil {
		return math.MinInt32, math.MaxInt32
	}
	return low, high
}

func (f field) checkText(text string) error {
	low, high := f.bounds()
	high = min(high, maxTextBytes)
	switch {
	case strings.TrimSpace(text) == "" && (low > 0 || f.is("needed")):
		// An unset shell variable must not quietly turn off a check, or mean the default.
		return errEmpty
	case len(text) > high:
		return fmt.Errorf("is over the limit of %d bytes", high)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }):
		return errUnprintable
	}
	return nil
}

func (f field) expected() string {
	switch f.value.Interface().(type) {
	case time.Duration:
		return `a time with its unit, such as "90s", "15m" or "30d"`
	case int:
		if low, high := f.bounds(); f.tag.Get("range") != "" {
			return fmt.Sprintf("a whole number from %d to %d", low, high)
		}
		return "a whole number"
	case float32, float64:
		return "a number"
	case bool:
		return "true or false"
	case map[string]int:
		return "a table, as {name = 1}"
	case []string:
		return `a list, as ["one", "two"]`
	}
	return "text in quotes"
}
