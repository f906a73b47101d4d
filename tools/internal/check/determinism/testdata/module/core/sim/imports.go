package sim

import (
	_ "crypto/rand"  // want: import of crypto/rand
	_ "hash/maphash" // want: import of hash/maphash
	_ "math/bits"
	_ "math/rand"    // want: import of math/rand
	_ "math/rand/v2" // want: import of math/rand/v2
	_ "net"          // want: import of net
	_ "os"           // want: import of os
	_ "runtime"      // want: import of runtime

	_ "example.com/game/core/common/workers"
	_ "example.com/stranger"
)
