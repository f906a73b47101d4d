//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// The frame has what PREPARE fills, and these. The stack has an entry for each node with children still to visit: their
// keys, and the node's address.
#define LEAF 32
#define BOTTOM 80   // the address of the stack's first entry
#define SEARCHED 88 // the leaf or node that the search has not yet left
#define STACK 96
#define ENTRY 64
#define CELL_CORNERS 4288 // for CELLS, with room to align them

// func castAVX2(t *Tree, r *Ray, start ref, anyHit bool)
//
// Throughout: SI is the top of the stack, R8 to R13 the rows of SLAB, R14 the nodes, R15 the greatest
// key within the limit, Y14 the limit and Y15 zero. At a node, Y8 to Y10 are the origin and Y11 to Y13
// the inverse of the direction.
TEXT ·castAVX2(SB), 0, $4608-21
	MOVQ t+0(FP), AX
	MOVQ r+8(FP), DI
	MOVQ Tree_nodes(AX), R14
	MOVL $const_missed, Ray_Triangle(DI)

	PREPARE(SP)
	ROWS(0, R8, R9)
	ROWS(1, R10, R11)
	ROWS(2, R12, R13)
	MOVL         Ray_Limit(DI), R15
	ANDL         $0x7fffffff, R15
	MOVL         R15, Ray_Limit(DI)
	VMOVD        R15, X14
	VPBROADCASTD X14, Y14
	ORL          $7, R15
	VPXOR        Y15, Y15, Y15
	LEAQ         (STACK+63)(SP), SI
	ANDQ         $-64, SI
	MOVQ         SI, BOTTOM(SP)
	MOVL         start+16(FP), AX
	MOVL         AX, SEARCHED(SP)
	TESTL        AX, AX
	JMI          leaf

	ORIGINS
	VBROADCASTSS (INVERSE+0)(SP), Y11
	VBROADCASTSS (INVERSE+4)(SP), Y12
	VBROADCASTSS (INVERSE+8)(SP), Y13

	PCALIGN $32

node:
	SHLQ       $8, AX
	ADDQ       R14, AX
	PREFETCHT0 node_children(AX)
	SLABS

sort:
	VPAND notLane<>(SB), Y0, Y0
	VPOR  lanes<>(SB), Y1, Y1
	VPOR  Y1, Y0, Y0
	XORL  $255, CX
	JEQ   pop
	LEAST(Y0, Y1, Y2)
	VMOVD X1, BX

	// Y0 is the keys of the node at AX, CX a bit for each that is not missed, and Y1 and BX the least.
descend:
	VPCMPEQD Y0, Y1, Y1
	VPOR     Y1, Y0, Y0
	VMOVDQU  Y0, (SI)
	MOVQ     AX, 32(SI)
	LEAQ     ENTRY(SI), DX
	BLSRL    CX, CX
	CMOVQNE  DX, SI
	ANDL     $7, BX
	MOVL     node_children(AX)(BX*4), AX
	TESTL    AX, AX
	JPL      node

leaf:
	MOVL       AX, LEAF(SP)
	MOVQ       t+0(FP), DX
	TESTL      $const_cellsBit, AX
	JNE        cells
	MOVQ       Tree_leaves(DX), DX
	ANDL       $0x7fffffff, AX
	LEAQ       (DX)(AX*4), AX
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	PROJECT_LEAF(SP)

projected:
	EDGES(SP)
	MOVQ    r+8(FP), DI
	VTESTPS Y0, Y0
	JEQ     tested

	DISTANCES(SP)
	VTESTPS Y0, Y0
	JEQ     tested

	NEAREST
	LEAST(Y6, Y14, Y2)
	VPCMPEQD  Y6, Y14, Y0
	VMOVMSKPS Y0, BX
	VMOVD     X14, R15
	TZCNTL    BX, BX
	TESTL     $const_cellsBit, LEAF(SP)
	JNE       cellIndex
	MOVL      (AX), CX
	XORL      $const_leafMark, CX
	ADDL      CX, BX

indexed:
	CMPL R15, Ray_Limit(DI)
	JNE  nearer
	CMPL BX, Ray_Triangle(DI)
	JHS  tied

nearer:
	MOVL R15, Ray_Limit(DI)
	MOVL BX, Ray_Triangle(DI)
	MOVL LEAF(SP), CX
	MOVL CX, Ray_leaf(DI)
	CMPB anyHit+20(FP), $0
	JNE  done

tied:
	ORL $7, R15

tested:
	ORIGINS
	VBROADCASTSS (INVERSE+0)(SP), Y11
	VBROADCASTSS (INVERSE+4)(SP), Y12
	VBROADCASTSS (INVERSE+8)(SP), Y13

pop:
	CMPQ      SI, BOTTOM(SP)
	JEQ       empty
	SUBQ      $ENTRY, SI
	VMOVDQU   (SI), Y0
	LEAST(Y0, Y1, Y2)
	VMOVD     X1, BX
	CMPL      BX, R15
	JHI       pop
	MOVQ      32(SI), AX
	VMOVMSKPS Y0, CX
	XORL      $255, CX
	JMP       descend

	// Go up a level, and try all its children but the one just left.
empty:
	MOVL  SEARCHED(SP), AX
	TESTL AX, AX
	JEQ   done
	JMI   fromLeaf
	SHLQ  $8, AX
	MOVL  node_parent(R14)(AX*1), AX
	JMP   climb

fromLeaf:
	ANDL $0x7fffffff, AX
	BTRL $30, AX // the rest of a ref with cellsBit is its parentLink
	JCS  climb
	MOVQ t+0(FP), DX
	MOVQ Tree_leaves(DX), DX
	MOVL (4*const_parentWord)(DX)(AX*4), AX

climb:
	MOVL         AX, BX
	ANDL         $7, BX
	SHRL         $3, AX
	MOVL         AX, SEARCHED(SP)
	SHLQ         $8, AX
	ADDQ         R14, AX
	SLABS
	BTSL         BX, CX
	VMOVD        BX, X2
	VPBROADCASTD X2, Y2
	VPCMPEQD     lanes<>(SB), Y2, Y2
	VPOR         Y2, Y1, Y1
	JMP          sort

	// CELLS needs a register for its address, so this borrows SI.
cells:
	MOVQ  (Tree_ground+ground_samples)(DX), DX
	PATCH(R14)
	VMOVQ SI, X13
	LEAQ  (CELL_CORNERS+31)(SP), SI
	ANDQ  $-32, SI
	CELLS(0, SI)
	MOVQ  SI, DX
	VMOVQ X13, SI
	PROJECT_STORED(SP)
	JMP   projected

	// Turn the lane in BX into a triangle's index. AX is the patch's node.
cellIndex:
	MOVL  LEAF(SP), CX
	MOVL  CX, DX
	ANDL  $3, CX
	ANDL  $4, DX
	BTRL  $2, BX
	LEAL  (BX)(CX*4), BX
	SETCS CX
	LEAL  (DX)(CX*2), DX // twice the row in the patch
	MOVL  (node_patch+patch_columns)(AX), CX
	DECL  CX
	IMULL CX, DX
	ADDL  DX, BX
	ADDL  (node_patch+patch_first)(AX), BX
	JMP   indexed

done:
	VZEROUPPER
	RET
