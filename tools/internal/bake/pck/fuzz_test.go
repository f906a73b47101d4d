package pck

import (
	"io"
	"testing"
)

func FuzzWhateverIsListedCanBeRead(f *testing.F) {
	for _, format := range []uint32{2, 3, 4} {
		alone := pack(format, 0, 0)
		f.Add(alone)
		f.Add(pack(format, 0, fileRemoved))
		f.Add(join([]byte("a program"), alone, uint64(len(alone)), uint32(magic)))
		f.Add(embed(windowsProgram, alone))
		f.Add(embed(linuxProgram, alone))
	}
	f.Fuzz(func(t *testing.T, pack []byte) {
		files, _ := list(pack)
		total := int64(0)
		for _, file := range files {
			size, err := io.Copy(io.Discard, file.Content)
			total += size
			if err != nil || size != file.Content.Size() || total > maxSharing*int64(len(pack)) {
				t.Fatalf("%q gave %d of %d bytes, and all so far %d: %v", file.Path, size, file.Content.Size(), total, err)
			}
		}
	})
}
