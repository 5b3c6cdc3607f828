#include "textflag.h"

// Each row of the tile has four registers of four sums: V0 to V3 for the first, up to V20 to V23 for the sixth.

#define START(s0, s1, s2, s3) \
	VLD1R.P 4(R7), [s0.S4];  \
	VMOV    s0.B16, s1.B16; \
	VMOV    s0.B16, s2.B16; \
	VMOV    s0.B16, s3.B16

// V24 to V27 hold one row of the panel. The load moves the row's pointer on to the next column.
#define ACCUMULATE(row, weight, s0, s1, s2, s3) \
	VLD1R.P (row)(R4), [weight.S4];   \
	VFMLA   V24.S4, weight.S4, s0.S4; \
	VFMLA   V25.S4, weight.S4, s1.S4; \
	VFMLA   V26.S4, weight.S4, s2.S4; \
	VFMLA   V27.S4, weight.S4, s3.S4

#define STORE(s0, s1, s2, s3) \
	VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], (R0)(R1)

// func multiplyTileNEON(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
TEXT ·multiplyTileNEON(SB), NOSPLIT, $0-120
	MOVD out_base+0(FP), R0
	MOVD outStride+24(FP), R1
	MOVD a_base+32(FP), R8
	MOVD rowStride+56(FP), R3
	MOVD columnStride+64(FP), R4
	MOVD b_base+72(FP), R5
	MOVD b_len+80(FP), R6
	MOVD bias_base+96(FP), R7

	// From here on, strides are in bytes.
	LSL $2, R1
	LSL $2, R3
	LSL $2, R4

	// R8 to R13 point into the six rows, and R14 at the next tile.
	ADD R3, R8, R9
	ADD R3, R9, R10
	ADD R3, R10, R11
	ADD R3, R11, R12
	ADD R3, R12, R13
	ADD R3, R13, R14

	START(V0, V1, V2, V3)
	START(V4, V5, V6, V7)
	START(V8, V9, V10, V11)
	START(V12, V13, V14, V15)
	START(V16, V17, V18, V19)
	START(V20, V21, V22, V23)

column:
	VLD1.P 64(R5), [V24.S4, V25.S4, V26.S4, V27.S4]
	ACCUMULATE(R8, V28, V0, V1, V2, V3)
	ACCUMULATE(R9, V29, V4, V5, V6, V7)
	ACCUMULATE(R10, V30, V8, V9, V10, V11)
	ACCUMULATE(R11, V31, V12, V13, V14, V15)
	ACCUMULATE(R12, V28, V16, V17, V18, V19)
	ACCUMULATE(R13, V29, V20, V21, V22, V23)

	// Fetch six weights of the next tile for the six just used. A prefetch past the end of the data is harmless.
	PRFM (R14), PLDL1KEEP
	ADD  $24, R14

	SUBS $16, R6
	BGT  column

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	STORE(V16, V17, V18, V19)
	STORE(V20, V21, V22, V23)
	RET
