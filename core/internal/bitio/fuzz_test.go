package bitio

import "testing"

// A plainReader takes one bit at a time, as docs/reference/protocol.md describes the codes.
type plainReader struct {
	data   []byte
	at     int
	failed bool
}

func (p *plainReader) bits(count int) (value uint64) {
	for i := range count {
		p.failed = p.failed || p.at == 8*len(p.data)
		if p.failed {
			return 0
		}
		value |= uint64(p.data[p.at/8]>>(p.at%8)&1) << i
		p.at++
	}
	return value
}

func (p *plainReader) golomb(order int) uint64 {
	width := order
	for !p.failed && p.bits(1) == 0 {
		width++
	}
	p.failed = p.failed || width > 32
	if low := p.bits(width); !p.failed {
		return low + 1<<width - 1<<order
	}
	return 0
}

// Each byte of codes asks for some bits, or for a number of some order.
func FuzzBitsReadAsSpecifiedAndComeBack(f *testing.F) {
	f.Add([]byte{1, 32, 128, 134, 7, 144}, []byte("\xbb\x10\xe0\x0f\x00\x08\x00\x80\x19\x00\x95\x70\x2c\xa0\x01"))
	f.Add([]byte{128, 128}, []byte("\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"))
	f.Fuzz(func(t *testing.T, codes, data []byte) {
		read := func(r *Reader, code byte) uint32 {
			if code < 128 {
				return r.Bits(int(code % 33))
			}
			return r.Uint(int(code % 32))
		}
		r, plain := NewReader(data), plainReader{data: data}
		var w Writer
		var values []uint32
		for i, code := range codes {
			got := read(&r, code)
			var want uint64
			if code < 128 {
				want = plain.bits(int(code % 33))
				w.Bits(got, int(code%33))
			} else {
				want = plain.golomb(int(code % 32))
				w.Uint(got, int(code%32))
			}
			values = append(values, got)
			if got != uint32(want) || plain.failed != (r.err != nil) {
				t.Fatalf("read %d gave %d, %v; want %d, failed: %v", i, got, r.err, want, plain.failed)
			}
		}
		r = NewReader(w.Bytes())
		for i, code := range codes {
			if got := read(&r, code); got != values[i] {
				t.Fatalf("number %d was written as %d, and came back as %d", i, values[i], got)
			}
		}
		if err := r.Finish(); err != nil {
			t.Fatal(err)
		}
	})
}
