package obj

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	byteOrderMark = []byte("\xef\xbb\xbf")
	errLongLine   = fmt.Errorf("the line is over %d bytes long", maxLineBytes)
)

// lines yields the statements of a text file: comments cut off, continued lines joined, and space trimmed.
type lines struct {
	scanner *bufio.Scanner
	// text is valid until the next call of next. It began on the line with this number.
	text   []byte
	number int
	err    error
	// unfinished is set if the file ends in the middle of this statement, with no line end.
	unfinished bool

	read   int
	joined []byte
	// searched is how many bytes of a partly read line have been searched for its end.
	searched int
}

func newLines(r io.Reader) (*lines, error) {
	buffered := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	head, err := buffered.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := checkIsText(head); err != nil {
		return nil, err
	}
	l := &lines{scanner: bufio.NewScanner(buffered)}
	l.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	l.scanner.Split(l.split)
	return l, nil
}

// checkIsText names the kinds of file that people give by mistake.
func checkIsText(head []byte) error {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("glTF"), starts("{"):
		return errors.New("this looks like glTF; export the level as OBJ")
	case len(head) > 8 && string(head[4:8]) == "SMAP":
		return errors.New("this map is baked already")
	case starts("version https://git-lfs"):
		return errors.New("this is a Git LFS pointer; fetch the file with `git lfs pull`")
	case starts("\x1f\x8b"), starts("PK\x03\x04"):
		return errors.New("the file is compressed; unpack it first")
	case len(head) > 3 && (head[0]|head[2] == 0) != (head[1]|head[3] == 0):
		return errors.New("the text looks like UTF-16 with no byte order mark; save it as UTF-8")
	case bytes.IndexByte(head, 0) >= 0:
		return errors.New("the file is binary, not OBJ text; export the level as OBJ")
	}
	return nil
}

// split ends a line at LF, CRLF or CR.
func (l *lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	from := l.searched
	l.searched = 0
	for i := from; i < len(data); i++ {
		switch b := data[i]; {
		case b > '\r':
		case b == '\n':
			return i + 1, data[:i], nil
		case b != '\r':
		case i+1 == len(data) && !atEOF:
			l.searched = i
			return 0, nil, nil // an LF may follow
		case i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		default:
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		l.unfinished = true
		return len(data), data, nil
	}
	l.searched = len(data)
	return 0, nil, nil
}

// next reports whether there is another statement. If not, err says why, or is nil at the end.
func (l *lines) next() bool {
	l.joined = l.joined[:0]
	l.number = l.read + 1
	for l.scanner.Scan() {
		l.read++
		// Concatenated files have a byte order mark at the start of each part.
		text := trimSpace(withoutComment(bytes.TrimPrefix(l.scanner.Bytes(), byteOrderMark)))
		text, continued := bytes.CutSuffix(text, []byte{'\\'})
		if !continued && len(l.joined) == 0 {
			l.text = text
			return true
		}
		l.joined = append(append(l.joined, text...), ' ')
		if len(l.joined) > maxLineBytes {
			l.err = errLongLine
			return false
		}
		if !continued {
			break
		}
	}
	l.err = l.scanner.Err()
	if errors.Is(l.err, bufio.ErrTooLong) {
		l.err = errLongLine
	}
	l.text = trimSpace(l.joined)
	return l.err == nil && len(l.joined) > 0
}

// withoutComment leaves the names of materials and files whole: 3ds Max calls one "Material #25".
func withoutComment(line []byte) []byte {
	hash := bytes.IndexByte(line, '#')
	if hash < 0 {
		return line
	}
	switch keyword, _ := cutWord(trimSpace(line)); string(keyword) {
	case "v":
		// Microsoft's C library prints NaN and infinity as 1.#QNAN, -1.#IND and 1.#INF.
		if bytes.HasSuffix(line[:hash], []byte("1.")) {
			return line
		}
	case "usemtl", "newmtl", "mtllib":
		if spaced := bytes.Index(line, []byte(" # ")); spaced >= 0 {
			return line[:spaced]
		}
		return line
	}
	return line[:hash]
}

// spaceAt returns the length of the space that text starts with, or 0. Control characters count,
// and so does the no-break space that comes with text copied from a web page.
func spaceAt(text []byte) int {
	switch {
	case text[0] <= ' ':
		return 1
	case text[0] == 0xc2 && len(text) > 1 && text[1] == 0xa0:
		return 2
	}
	return 0
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return skipSpace(text)
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && spaceAt(text) > 0 {
		text = text[spaceAt(text):]
	}
	return text
}

// cutWord splits text that starts with no space into its first word and the words after it.
func cutWord(text []byte) (word, rest []byte) {
	for i := range text {
		if spaceAt(text[i:]) > 0 {
			return text[:i], skipSpace(text[i:])
		}
	}
	return text, nil
}
