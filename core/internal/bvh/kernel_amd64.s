//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SLAB narrows [Y0, Y1] to where the ray (BX) is between two sides of each box of the node (AX).
// Rows are 32 bytes, and the offsets of an axis's two rows add up to both.
#define SLAB(at, both) \
	MOVL         (Ray_near+at)(BX), CX;    \
	SHLL         $5, CX;                   \
	MOVL         $both, DX;                \
	SUBL         CX, DX;                   \
	VBROADCASTSS (Ray_origin+at)(BX), Y2;  \
	VBROADCASTSS (Ray_inverse+at)(BX), Y3; \
	VMOVUPS      (AX)(CX*1), Y4;           \
	VMOVUPS      (AX)(DX*1), Y5;           \
	VSUBPS       Y2, Y4, Y4;               \
	VSUBPS       Y2, Y5, Y5;               \
	VMULPS       Y3, Y4, Y4;               \
	VMULPS       Y3, Y5, Y5;               \
	VMAXPS       Y0, Y4, Y0;               \
	VMINPS       Y1, Y5, Y1

#define LE $2
#define GE $13

// func crossedAVX2(n *node, r *Ray, limit float32, entries *[8]float32) uint32
TEXT ·crossedAVX2(SB), NOSPLIT, $0-36
	MOVQ         n+0(FP), AX
	MOVQ         r+8(FP), BX
	MOVQ         entries+24(FP), DI
	VXORPS       Y0, Y0, Y0
	VBROADCASTSS limit+16(FP), Y1
	SLAB(0, 96)
	SLAB(4, 160)
	SLAB(8, 224)
	VMOVUPS      Y0, (DI)
	VCMPPS       LE, Y1, Y0, Y0
	VMOVMSKPS    Y0, AX
	VZEROUPPER
	MOVL         AX, ret+32(FP)
	RET

// SPAN clears the lanes of Y0 whose box, on one axis, lies wholly to one side of the box at BX.
#define SPAN(at) \
	VBROADCASTSS (at+12)(BX), Y1;            \
	VBROADCASTSS (at)(BX), Y2;               \
	VCMPPS       GE, (at*8)(AX), Y1, Y1;     \
	VCMPPS       LE, (at*8+96)(AX), Y2, Y2;  \
	VANDPS       Y1, Y0, Y0;                 \
	VANDPS       Y2, Y0, Y0

// func overlappedAVX2(n *node, box *geom.Box) uint32
TEXT ·overlappedAVX2(SB), NOSPLIT, $0-20
	MOVQ      n+0(FP), AX
	MOVQ      box+8(FP), BX
	VPCMPEQD  Y0, Y0, Y0
	SPAN(0)
	SPAN(4)
	SPAN(8)
	VMOVMSKPS Y0, AX
	VZEROUPPER
	MOVL      AX, ret+16(FP)
	RET
