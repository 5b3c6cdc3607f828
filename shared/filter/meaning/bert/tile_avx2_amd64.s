#include "textflag.h"

// Each row of the tile has two registers of eight sums: Y0 and Y1 for the first, up to Y10 and Y11 for the sixth.

#define START(offset, low, high) \
	VBROADCASTSS offset(AX), low; \
	VMOVAPS      low, high

// Y12 and Y13 hold one row of the panel.
#define ACCUMULATE(weight, scratch, low, high) \
	VBROADCASTSS weight, scratch;   \
	VFMADD231PS  Y12, scratch, low; \
	VFMADD231PS  Y13, scratch, high

#define STORE(low, high) \
	VMOVUPS low, (DI);    \
	VMOVUPS high, 32(DI); \
	ADDQ    R8, DI

// func multiplyTileAVX2(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
TEXT ·multiplyTileAVX2(SB), NOSPLIT, $0-120
	MOVQ out_base+0(FP), DI
	MOVQ outStride+24(FP), R8
	MOVQ a_base+32(FP), SI
	MOVQ rowStride+56(FP), R9
	MOVQ columnStride+64(FP), R10
	MOVQ b_base+72(FP), BX
	MOVQ b_len+80(FP), CX
	MOVQ bias_base+96(FP), AX

	// From here on, strides are in bytes.
	SHLQ $2, R8
	SHLQ $2, R9
	SHLQ $2, R10

	LEAQ (BX)(CX*4), CX   // the end of the panel
	LEAQ (R9)(R9*2), R11  // three rows
	LEAQ (SI)(R11*1), DX  // the fourth row
	LEAQ (DX)(R11*1), R12 // the next tile

	START(0, Y0, Y1)
	START(4, Y2, Y3)
	START(8, Y4, Y5)
	START(12, Y6, Y7)
	START(16, Y8, Y9)
	START(20, Y10, Y11)

	PCALIGN $32

column:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ACCUMULATE((SI), Y14, Y0, Y1)
	ACCUMULATE((SI)(R9*1), Y15, Y2, Y3)
	ACCUMULATE((SI)(R9*2), Y14, Y4, Y5)
	ACCUMULATE((DX), Y15, Y6, Y7)
	ACCUMULATE((DX)(R9*1), Y14, Y8, Y9)
	ACCUMULATE((DX)(R9*2), Y15, Y10, Y11)

	// Fetch six weights of the next tile for the six just used. A prefetch past the end of the data is harmless.
	PREFETCHT0 (R12)
	ADDQ       $24, R12

	ADDQ R10, SI
	ADDQ R10, DX
	ADDQ $64, BX
	CMPQ BX, CX
	JB   column

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET
