//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// LEAFSPAN is SPAN for the triangles of a leaf, whose windows are at AX, DX and BX. It moves those on
// to the next axis, by CX, and stores the corners in the batch at R11.
#define LEAFSPAN(axis, low, high) \
	VPERMPS VERTICES(AX), Y7, Y1;   \
	VPERMPS VERTICES(DX), Y8, Y2;   \
	VPERMPS VERTICES(BX), Y9, Y3;   \
	VMOVUPS Y1, (32*axis)(R11);     \
	VMOVUPS Y2, (32*axis+96)(R11);  \
	VMOVUPS Y3, (32*axis+192)(R11); \
	ADDQ    CX, AX;                 \
	ADDQ    CX, DX;                 \
	ADDQ    CX, BX;                 \
	VMINPS  Y1, Y2, Y4;             \
	VMAXPS  Y1, Y2, Y5;             \
	VMINPS  Y3, Y4, Y4;             \
	VMAXPS  Y3, Y5, Y5;             \
	SPAN(Y4, Y5, low, high)

// STOREDSPAN is SPAN for the triangles in the batch at R11. It also clears those with a NaN.
#define STOREDSPAN(axis, low, high) \
	VMOVUPS (32*axis)(R11), Y1;     \
	VMOVUPS (32*axis+96)(R11), Y2;  \
	VMOVUPS (32*axis+192)(R11), Y3; \
	VCMPPS  ORDERED, Y1, Y2, Y4;    \
	VCMPPS  ORDERED, Y3, Y3, Y5;    \
	VANDPS  Y4, Y0, Y0;             \
	VANDPS  Y5, Y0, Y0;             \
	VMINPS  Y1, Y2, Y4;             \
	VMAXPS  Y1, Y2, Y5;             \
	VMINPS  Y3, Y4, Y4;             \
	VMAXPS  Y3, Y5, Y5;             \
	SPAN(Y4, Y5, low, high)

// func advanceAVX2(t *Tree, s *search) bool
//
// Throughout: SI is the depth, R8 the nodes, R9 the leaves, and Y10 to Y15 the box.
TEXT ·advanceAVX2(SB), NOSPLIT, $0-17
	MOVQ  t+0(FP), AX
	MOVQ  s+8(FP), DI
	MOVQ  Tree_nodes(AX), R8
	MOVQ  Tree_leaves(AX), R9
	MOVL  search_depth(DI), SI
	MOVQ  search_batch(DI), R11
	BOX(search_box)
	MOVL  search_leaf(DI), AX
	TESTL AX, AX
	JNE   pop

node:
	SHLL       $8, AX
	LEAQ       (R8)(AX*1), DX
	PREFETCHT0 node_children(DX)
	SPANS
	TESTL      CX, CX
	JEQ        pop

	// AX is a node's offset, DX its address, and CX the children to visit.
descend:
	TZCNTL  CX, BX
	LEAL    1(SI), R10
	BLSRL   CX, CX
	LEAL    (AX)(CX*1), AX
	MOVL    AX, search_path(DI)(SI*4)
	CMOVLNE R10, SI
	MOVL    node_children(DX)(BX*4), AX
	TESTL   AX, AX
	JPL     node

	MOVL       AX, search_leaf(DI)
	TESTL      $const_cellsBit, AX
	JNE        cells
	ANDL       $0x7fffffff, AX
	LEAQ       (R9)(AX*4), AX
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	MOVBLZX    7(AX), CX
	MOVL       CX, DX
	ANDL       $7, DX
	XORL       R10, R10
	BTSL       DX, R10
	LEAL       -1(R10)(R10*1), R10 // the lanes in use
	SHRL       $1, CX
	ANDL       $-4, CX
	MOVBLZX    11(AX), DX
	MOVBLZX    15(AX), BX
	LEAQ       (AX)(DX*4), DX
	LEAQ       (AX)(BX*4), BX
	PICKS(0, Y7)
	PICKS(1, Y8)
	PICKS(2, Y9)
	VPCMPEQD   Y0, Y0, Y0
	LEAFSPAN(0, Y10, Y13)
	LEAFSPAN(1, Y11, Y14)
	LEAFSPAN(2, Y12, Y15)
	VMOVMSKPS  Y0, CX
	ANDL       R10, CX
	JNE        stop

pop:
	XORL    CX, CX
	TESTL   SI, SI
	JEQ     stop
	DECL    SI
	MOVL    search_path(DI)(SI*4), AX
	MOVBLZX AX, CX
	XORL    CX, AX
	LEAQ    (R8)(AX*1), DX
	JMP     descend

stop:
	MOVL  SI, search_depth(DI)
	MOVL  CX, search_lanes(DI)
	TESTL CX, CX
	SETNE ret+16(FP)
	VZEROUPPER
	RET

cells:
	MOVQ      t+0(FP), DX
	MOVQ      (Tree_ground+ground_samples)(DX), DX
	PATCH(R8)
	CELLS(0, R11)
	MOVQ      s+8(FP), DI
	VPCMPEQD  Y0, Y0, Y0
	STOREDSPAN(0, Y10, Y13)
	STOREDSPAN(1, Y11, Y14)
	STOREDSPAN(2, Y12, Y15)
	VMOVMSKPS Y0, CX
	TESTL     CX, CX
	JEQ       pop
	JMP       stop
