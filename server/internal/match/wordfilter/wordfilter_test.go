package wordfilter

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const list = `# A sample
ass
hell
god
bum
penis
gook
*fuck*
shit*
!shitake # a mushroom
*cunt*
!scunthorpe
kill yourself
coño
хуй
傻瓜
1488
`

func parse(t testing.TB, text string) *Filter {
	t.Helper()
	f, err := Parse("words.txt", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestADisguisedWordIsMasked(t *testing.T) {
	f := parse(t, list)
	for text, want := range map[string]string{
		"you ASS!": "you ***!", "a$$": "***", "4ss": "***", "sh1tty": "****ty", "sh!t": "****", "motherFUCKer": "mother****er",
		"f u c k off": "******* off", "a f. u. c. k": "a **********", "fu.ck": "*****", "f_u_c_k": "*******", "fuuuuck": "*******",
		"asssss": "******", "fück": "****", "ｆｕｃｋ": "****", "𝐟𝐮𝐜𝐤": "****", "fu\u200bck": "*****", "f̶u̶c̶k̶": "********",
		"аѕѕ": "***", "ВUM": "***", "SHІT": "****", "heII": "****", "xXBigAssXx": "xXBig***Xx", "Ass99": "***99", "XXAss": "XX***",
		"kill  yourself": "**************", "kill-yourself": "*************", "killyourself": "************",
		"COÑO": "****", "xyй": "***", "ХУЙ": "***", "你是傻瓜吗": "你是**吗", "1488": "****", "hell's gate": "****'s gate",
		"Scunthorpe cunt": "Scunthorpe ****",
	} {
		if got, found := f.Mask(text); got != want || !found || !f.Contains(text) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestInnocentWordsPass(t *testing.T) {
	f := parse(t, list)
	for _, text := range []string{
		"assault class", "PASS", "HEIL", "Assassin", "as soon as", "hello shell", "he'll go", "good", "burn it", "the pen is here", "go ok", "go,ok",
		"it's hit", "was shot", "Scunthorpe", "shitake", "grid 455", "A55", "cono", "kill yourselves", "21488", "a s", "",
	} {
		if got, found := f.Mask(text); found || got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAListIsReadAsEditorsAndSpreadsheetsSaveIt(t *testing.T) {
	f := parse(t, "\ufeff  Ass \r\n\r\n\"kill\u00a0 yourself\",\r\nshit*;\r\n\u200b")
	if want := []string{"Ass", "kill yourself", "shit*"}; !slices.Equal(f.Words(), want) {
		t.Errorf("%q", f.Words())
	}
}

func TestAMistakeInAListIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb, c": "words.txt:2: \"b, c\" has a comma", "*": "words.txt:1: \"*\" needs a word", "f*ck": "only at its start", "\xff": "not UTF-8",
		strings.Repeat("a", MaxWordBytes+1): "limit of 128 bytes", strings.Repeat("a\n", MaxWords+1): "words.txt:20001: the list is over",
	} {
		if _, err := Parse("words.txt", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v", text, err)
		}
	}
}

func FuzzMaskingKeepsATextValid(f *testing.F) {
	f.Add(list, "f u c k ﬃ ㈱ 4ss")
	f.Add("*i*\n株", "ﬃ㈱")
	f.Fuzz(func(t *testing.T, list, text string) {
		filter, err := Parse("words.txt", []byte(list))
		if err != nil {
			return
		}
		masked, found := filter.Mask(text)
		if len(masked) > len(text) || utf8.ValidString(text) && !utf8.ValidString(masked) || !found && masked != text {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
