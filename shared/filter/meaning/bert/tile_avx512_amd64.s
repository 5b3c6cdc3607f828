#include "textflag.h"

// Each row of the tile has one register of 16 sums, Z0 to Z7. They are added up in the same order as with AVX2, so
// the results are the same to the bit.

#define STORE(sums) \
	VMOVUPS sums, (DI); \
	ADDQ    R8, DI

// func multiplyTileAVX512(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
TEXT ·multiplyTileAVX512(SB), NOSPLIT, $0-120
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

	LEAQ (BX)(CX*4), CX  // the end of the panel
	LEAQ (R9)(R9*2), R11 // three rows
	LEAQ (SI)(R9*4), DX  // the fifth row
	LEAQ (SI)(R9*8), R12 // the next tile

	VBROADCASTSS 0(AX), Z0
	VBROADCASTSS 4(AX), Z1
	VBROADCASTSS 8(AX), Z2
	VBROADCASTSS 12(AX), Z3
	VBROADCASTSS 16(AX), Z4
	VBROADCASTSS 20(AX), Z5
	VBROADCASTSS 24(AX), Z6
	VBROADCASTSS 28(AX), Z7

	PCALIGN $32

column:
	VMOVUPS          (BX), Z8 // one row of the panel
	VFMADD231PS.BCST (SI), Z8, Z0
	VFMADD231PS.BCST (SI)(R9*1), Z8, Z1
	VFMADD231PS.BCST (SI)(R9*2), Z8, Z2
	VFMADD231PS.BCST (SI)(R11*1), Z8, Z3
	VFMADD231PS.BCST (DX), Z8, Z4
	VFMADD231PS.BCST (DX)(R9*1), Z8, Z5
	VFMADD231PS.BCST (DX)(R9*2), Z8, Z6
	VFMADD231PS.BCST (DX)(R11*1), Z8, Z7

	// Fetch eight weights of the next tile for the eight just used. A prefetch past the end of the data is harmless.
	PREFETCHT0 (R12)
	ADDQ       $32, R12

	ADDQ R10, SI
	ADDQ R10, DX
	ADDQ $64, BX
	CMPQ BX, CX
	JB   column

	STORE(Z0)
	STORE(Z1)
	STORE(Z2)
	STORE(Z3)
	STORE(Z4)
	STORE(Z5)
	STORE(Z6)
	STORE(Z7)
	VZEROUPPER
	RET
