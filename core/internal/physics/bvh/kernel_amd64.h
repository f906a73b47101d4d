// What the kernels share.

// Go's assembler writes operands in the reverse of Intel's order: VSUBPS b, a, c is c = a - b, and
// VCMPPS LT, b, a, c is c = a < b.
#define EQ $0
#define LT $1
#define LE $2
#define ORDERED $7
#define GE $13
#define GT $14

#define EIGHT(name, a, b, c, d, e, f, g, h) \
	DATA  name<>+0(SB)/4, $a;  \
	DATA  name<>+4(SB)/4, $b;  \
	DATA  name<>+8(SB)/4, $c;  \
	DATA  name<>+12(SB)/4, $d; \
	DATA  name<>+16(SB)/4, $e; \
	DATA  name<>+20(SB)/4, $f; \
	DATA  name<>+24(SB)/4, $g; \
	DATA  name<>+28(SB)/4, $h; \
	GLOBL name<>(SB), RODATA|NOPTR, $32
#define SAME(name, a) EIGHT(name, a, a, a, a, a, a, a, a)

EIGHT(lanes, 0, 1, 2, 3, 4, 5, 6, 7)
EIGHT(laneShifts, 0, 3, 6, 9, 12, 15, 18, 21)
SAME(notLane, 0xfffffff8)
SAME(notSign, 0x7fffffff)
SAME(minDirectionBits, const_minDirectionBits)
SAME(one, 0x3f800000)

// The axes x, y and z of a ray, from the word that is at its z.
EIGHT(axes, 1, 2, 0, 1, 2, 0, 0, 0)

// LEAST sets every lane of to to the least of from, without sign.
#define LEAST(from, to, spare) \
	VPERM2I128 $1, from, from, to; \
	VPMINUD    from, to, to;       \
	VPSHUFD    $0x4e, to, spare;   \
	VPMINUD    spare, to, to;      \
	VPSHUFD    $0xb1, to, spare;   \
	VPMINUD    spare, to, to

#define VERTICES (4*const_headerWords)

// PICKS sets to to the indices of one corner of the leaf at AX.
#define PICKS(corner, to) \
	VPBROADCASTD (4+4*corner)(AX), to; \
	VPSRLVD      laneShifts<>(SB), to, to

// What PREPARE works out about a ray, from a base that the macros call own.
#define ORIGIN 0 // on the ray's own axes
#define SHEAR 16 // x, y, and the scale of z
#define AXES 48
#define INVERSE 64

// SLAB sets near and far to where the ray meets the two sides, on one axis, of each box of the node
// at AX. A row is 32 bytes, and flipped is minus the distance from the first row to the near one.
#define SLAB(axis, row, flipped, origin, inverse, near, far) \
	VMOVUPS (32*axis)(AX)(row*1), near;       \
	VMOVUPS (32*axis+96)(AX)(flipped*1), far; \
	VSUBPS  origin, near, near;               \
	VSUBPS  origin, far, far;                 \
	VMULPS  inverse, near, near;              \
	VMULPS  inverse, far, far

// ROWS sets row and flipped, for SLAB, by the sign of one axis of the ray at DI.
#define ROWS(axis, row, flipped) \
	MOVLQSX (Ray_Direction+4*axis)(DI), row; \
	SARQ    $63, row;                        \
	ANDQ    $96, row;                        \
	MOVQ    row, flipped;                    \
	NEGQ    flipped

// CROSSINGS joins three slabs, and sets Y0 to where the ray enters each box and Y1 to those that it misses.
#define CROSSINGS \
	VPMAXSD  Y15, Y0, Y0; \
	VPMINSD  Y14, Y1, Y1; \
	VPMAXSD  Y2, Y4, Y2;  \
	VPMINSD  Y3, Y5, Y3;  \
	VPMAXSD  Y2, Y0, Y0;  \
	VPMINSD  Y3, Y1, Y1;  \
	VPCMPGTD Y1, Y0, Y1

// SLABS is that for the block at AX, and also sets CX to the misses.
#define SLABS \
	SLAB(0, R8, R9, Y8, Y11, Y0, Y1);    \
	SLAB(1, R10, R11, Y9, Y12, Y2, Y3);  \
	SLAB(2, R12, R13, Y10, Y13, Y4, Y5); \
	CROSSINGS;                           \
	VMOVMSKPS Y1, CX

// INVERT sets X0 to the direction of the ray at DI, X1 to that without signs, X3 to its inverse, and
// X4 to ones. The caller has just stored each part by itself, so a wide load would stall.
#define INVERT \
	VMOVSS    (Ray_Direction+0)(DI), X0;            \
	VINSERTPS $0x10, (Ray_Direction+4)(DI), X0, X0; \
	VINSERTPS $0x20, (Ray_Direction+8)(DI), X0, X0; \
	VANDPS    notSign<>(SB), X0, X1;                \
	VXORPS    X0, X1, X2;                           \
	VPMAXSD   minDirectionBits<>(SB), X1, X3;             \
	VORPS     X2, X3, X3;                           \
	VMOVUPS   one<>(SB), X4;                        \
	VDIVPS    X3, X4, X3

// ORIGINS spreads the origin of the ray at DI over Y8 to Y10.
#define ORIGINS \
	VBROADCASTSS (Ray_Origin+0)(DI), Y8; \
	VBROADCASTSS (Ray_Origin+4)(DI), Y9; \
	VBROADCASTSS (Ray_Origin+8)(DI), Y10

// CORNERS loads one of the ray's own axes of corners A, B and C, relative to the origin. CX is the
// bytes of one axis, and DX and DI are the leaf's address plus where the windows of B and C start.
#define CORNERS(own, axis, a, b, c) \
	MOVL         (AXES+4*axis)(own), BX;     \
	IMULL        CX, BX;                     \
	VBROADCASTSS (ORIGIN+4*axis)(own), Y12;  \
	VPERMPS      VERTICES(AX)(BX*1), Y9, a;  \
	VPERMPS      VERTICES(DX)(BX*1), Y10, b; \
	VPERMPS      VERTICES(DI)(BX*1), Y11, c; \
	VSUBPS       Y12, a, a;                  \
	VSUBPS       Y12, b, b;                  \
	VSUBPS       Y12, c, c

// SHEARED takes from one axis of the corners its share of their z, which is in Y6, Y7 and Y8.
#define SHEARED(own, axis, a, b, c) \
	VBROADCASTSS (SHEAR+4*axis)(own), Y12; \
	VMULPS       Y12, Y6, Y13;             \
	VSUBPS       Y13, a, a;                \
	VMULPS       Y12, Y7, Y13;             \
	VSUBPS       Y13, b, b;                \
	VMULPS       Y12, Y8, Y13;             \
	VSUBPS       Y13, c, c

// EDGE sets to to a*b - c*d.
#define EDGE(a, b, c, d, to) \
	VMULPS a, b, to;  \
	VMULPS c, d, Y12; \
	VSUBPS Y12, to, to

// PREPARE fills ORIGIN to INVERSE, from own, for the ray at DI. Its z is the first of its longest axes.
#define PREPARE(own) \
	INVERT;                                         \
	VMOVUPS      X3, INVERSE(own);                  \
	VPSHUFD      $0xc9, X1, X2;                     \
	VPSHUFD      $0xd2, X1, X5;                     \
	VPMAXSD      X1, X2, X2;                        \
	VPMAXSD      X5, X2, X2;                        \
	VPCMPEQD     X1, X2, X2;                        \
	VMOVMSKPS    X2, CX;                            \
	TZCNTL       CX, CX;                            \
	LEAQ         axes<>(SB), BX;                    \
	VMOVDQU      (BX)(CX*4), X5;                    \
	VMOVDQU      X5, AXES(own);                     \
	VMOVSS       (Ray_Origin+0)(DI), X1;            \
	VINSERTPS    $0x10, (Ray_Origin+4)(DI), X1, X1; \
	VINSERTPS    $0x20, (Ray_Origin+8)(DI), X1, X1; \
	VPERMILPS    X5, X1, X1;                        \
	VMOVUPS      X1, ORIGIN(own);                   \
	VPERMILPS    X5, X0, X0;                        \
	VBLENDPS     $12, X4, X0, X0;                   \
	VBROADCASTSS Ray_Direction(DI)(CX*4), X1;       \
	VDIVPS       X1, X0, X0;                        \
	VMOVUPS      X0, SHEAR(own)

// PROJECT_LEAF sets Y0 to Y2 to the x of corners A, B and C of the leaf at AX, Y3 to Y5 to their y and Y6 to Y8 to
// their z, on the ray's own axes and relative to its origin.
#define PROJECT_LEAF(own) \
	MOVBLZX 7(AX), CX;           \
	SHRL    $1, CX;              \
	ANDL    $-4, CX;             \
	MOVBLZX 11(AX), DX;          \
	MOVBLZX 15(AX), DI;          \
	LEAQ    (AX)(DX*4), DX;      \
	LEAQ    (AX)(DI*4), DI;      \
	PICKS(0, Y9);                \
	PICKS(1, Y10);               \
	PICKS(2, Y11);               \
	CORNERS(own, 2, Y6, Y7, Y8); \
	CORNERS(own, 0, Y0, Y1, Y2); \
	CORNERS(own, 1, Y3, Y4, Y5)

// PATCH takes the ref of a patch's leaf in AX, and sets AX to the patch's node. It sets CX and DI to half the column
// and half the row, within the patch, of the leaf's first cell.
#define PATCH(nodes) \
	MOVL AX, CX;          \
	MOVL AX, DI;          \
	ANDL $3, CX;          \
	SHRL $2, DI;          \
	ANDL $1, DI;          \
	ANDL $0x3ffffff8, AX; \
	SHLQ $5, AX;          \
	ADDQ nodes, AX

// HEIGHTS follows PATCH, with CX now the address of the tree's samples plus the leaf's column. It sets CX to the leaf's
// first height, and BX to the samples in a row.
#define HEIGHTS \
	MOVL  (node_patch+patch_heights)(AX), BX; \
	LEAQ  (CX)(BX*4), CX;                     \
	MOVL  (node_patch+patch_columns)(AX), BX; \
	IMULL BX, DI;                             \
	LEAQ  (CX)(DI*8), CX

// For each of the four triangles of a row of two cells, these pick the column or the row of a corner.
#define COLUMN_AB $0x94 // 0, 1, 1, 2
#define COLUMN_C $0x61  // 1, 0, 2, 1
#define ROW_AC $0x44    // 0, 1, 0, 1
#define ROW_B $0x11     // 1, 0, 1, 0

// LINES stores X or Z of the three corners, at an offset from to. CX and DX are the address of the samples plus the
// leaf's column, and plus its row. Each half of a register is one row of cells.
#define LINES(column, row, at, to) \
	MOVL           (node_patch+column)(AX), BX; \
	VBROADCASTF128 (CX)(BX*4), Y0;              \
	MOVL           (node_patch+row)(AX), BX;    \
	VMOVUPS        (DX)(BX*4), X1;              \
	VINSERTF128    $1, 4(DX)(BX*4), Y1, Y1;     \
	VPERMILPS      COLUMN_C, Y0, Y2;            \
	VPERMILPS      COLUMN_AB, Y0, Y0;           \
	VPERMILPS      ROW_B, Y1, Y3;               \
	VPERMILPS      ROW_AC, Y1, Y1;              \
	VADDPS         Y0, Y3, Y3;                  \
	VADDPS         Y0, Y1, Y0;                  \
	VADDPS         Y2, Y1, Y2;                  \
	VMOVUPS        Y0, (at)(to);                \
	VMOVUPS        Y3, (at+96)(to);             \
	VMOVUPS        Y2, (at+192)(to)

// CELLS follows PATCH, with DX the address of the tree's samples. It stores the leaf's corners at an offset from to, as
// a Batch has them, and keeps AX. It uses Y0 to Y3.
#define CELLS(at, to) \
	LEAQ        (DX)(CX*8), CX;                   \
	LEAQ        (DX)(DI*8), DX;                   \
	LINES(patch_columnX, patch_rowX, at, to);     \
	LINES(patch_columnZ, patch_rowZ, at+64, to);  \
	HEIGHTS;                                      \
	VMOVUPS     (CX), X0;                         \
	VMOVUPS     (CX)(BX*4), X1;                   \
	VINSERTF128 $1, (CX)(BX*4), Y0, Y0;           \
	VINSERTF128 $1, (CX)(BX*8), Y1, Y1;           \
	VPERMILPS   COLUMN_C, Y0, Y2;                 \
	VPERMILPS   COLUMN_C, Y1, Y3;                 \
	VBLENDPS    $0xaa, Y3, Y2, Y2;                \
	VMOVUPS     Y2, (at+32+192)(to);              \
	VPERMILPS   COLUMN_AB, Y0, Y0;                \
	VPERMILPS   COLUMN_AB, Y1, Y1;                \
	VBLENDPS    $0xaa, Y1, Y0, Y2;                \
	VBLENDPS    $0xaa, Y0, Y1, Y3;                \
	VMOVUPS     Y2, (at+32)(to);                  \
	VMOVUPS     Y3, (at+32+96)(to)

// STORED is CORNERS for what CELLS has stored at DX.
#define STORED(own, axis, a, b, c) \
	MOVL         (AXES+4*axis)(own), BX;    \
	SHLL         $5, BX;                    \
	VBROADCASTSS (ORIGIN+4*axis)(own), Y12; \
	VMOVUPS      (DX)(BX*1), a;             \
	VMOVUPS      96(DX)(BX*1), b;           \
	VMOVUPS      192(DX)(BX*1), c;          \
	VSUBPS       Y12, a, a;                 \
	VSUBPS       Y12, b, b;                 \
	VSUBPS       Y12, c, c

// PROJECT_STORED is PROJECT_LEAF for what CELLS has stored at DX. A triangle with a NaN in it gets no distance.
#define PROJECT_STORED(own) \
	STORED(own, 2, Y6, Y7, Y8); \
	STORED(own, 0, Y0, Y1, Y2); \
	STORED(own, 1, Y3, Y4, Y5)

// EDGES takes projected corners. It sets Y0 to the triangles that the ray passes through, keeps the z of their corners
// in Y6 to Y8, and sets Y9 to Y11 to the weights of those.
#define EDGES(own) \
	SHEARED(own, 0, Y0, Y1, Y2); \
	SHEARED(own, 1, Y3, Y4, Y5); \
	EDGE(Y2, Y4, Y5, Y1, Y9);    \
	EDGE(Y0, Y5, Y3, Y2, Y10);   \
	EDGE(Y1, Y3, Y4, Y0, Y11);   \
	VMINPS  Y9, Y10, Y0;         \
	VMAXPS  Y9, Y10, Y1;         \
	VMINPS  Y11, Y0, Y0;         \
	VMAXPS  Y11, Y1, Y1;         \
	VCMPPS  GE, Y15, Y0, Y0;     \
	VCMPPS  LE, Y15, Y1, Y1;     \
	VORPS   Y0, Y1, Y0

// DISTANCES sets Y6 to how far those are, and keeps in Y0 the ones within the limit. Where the sum of the
// weights is zero the distance is NaN, which fails both comparisons.
#define DISTANCES(own) \
	VMULPS       Y9, Y6, Y6;         \
	VMULPS       Y10, Y7, Y7;        \
	VMULPS       Y11, Y8, Y8;        \
	VADDPS       Y10, Y9, Y9;        \
	VADDPS       Y7, Y6, Y6;         \
	VADDPS       Y11, Y9, Y9;        \
	VADDPS       Y8, Y6, Y6;         \
	VBROADCASTSS (SHEAR+8)(own), Y1; \
	VMULPS       Y1, Y6, Y6;         \
	VDIVPS       Y9, Y6, Y6;         \
	VCMPPS       GE, Y15, Y6, Y1;    \
	VCMPPS       LE, Y14, Y6, Y2;    \
	VANDPS       Y1, Y0, Y0;         \
	VANDPS       Y2, Y0, Y0

// NEAREST readies Y6 for LEAST: without signs, and all ones for a miss.
#define NEAREST \
	VPCMPEQD Y15, Y0, Y0;           \
	VANDPS   notSign<>(SB), Y6, Y6; \
	VPOR     Y0, Y6, Y6

// SPAN clears the lanes of Y0 whose bounds, on one axis, lie wholly to one side of the box.
#define SPAN(least, greatest, low, high) \
	VCMPPS GE, least, high, Y1;   \
	VCMPPS LE, greatest, low, Y2; \
	VANDPS Y1, Y2, Y1;            \
	VANDPS Y1, Y0, Y0

// BOX spreads the box at an offset from DI over Y10 to Y15.
#define BOX(at) \
	VBROADCASTSS (at+0)(DI), Y10;  \
	VBROADCASTSS (at+4)(DI), Y11;  \
	VBROADCASTSS (at+8)(DI), Y12;  \
	VBROADCASTSS (at+12)(DI), Y13; \
	VBROADCASTSS (at+16)(DI), Y14; \
	VBROADCASTSS (at+20)(DI), Y15

// SPANS sets CX to the boxes of the block at DX that overlap that box.
#define SPANS \
	VPCMPEQD  Y0, Y0, Y0;            \
	SPAN(0(DX), 96(DX), Y10, Y13);   \
	SPAN(32(DX), 128(DX), Y11, Y14); \
	SPAN(64(DX), 160(DX), Y12, Y15); \
	VMOVMSKPS Y0, CX
