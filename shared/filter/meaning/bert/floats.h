// The routines of floats.go, written once for an imagined processor. floats_amd64.s and floats_arm64.s each define
// its instructions in their own, and then include this file.
//
// It has 16 vectors of eight floats, v0 to v15, and 11 registers for pointers and counts, r0 to r10. Operands are in
// reading order with the result last, so FSUB(a, b, c) is c = a - b. Offsets and strides are in bytes.
//
//	ARG(argument, r)             r = an argument of the routine, or a constant
//	COPY(a, r), SUM(a, b, r)     r = a; r = a + b
//	STEP(n, r), TO_BYTES(r)      r += the constant n; r *= 4
//	REPEAT(n, r, label)          r -= n, and jump if some is left
//	LOAD(offset, r, v), STORE(v, offset, r)
//	SPLAT(memory, v)             every lane = one float, a constant or an argument
//	RESULT(memory)               the first lane of v0 is the routine's result
//	ZERO, MOVE, FADD, FSUB, FMUL, FDIV, FMIN, FMAX, FSQRT
//	MUL_ADD(a, b, v)             v += a * b
//	MUL_SUB(a, b, v)             v -= a * b
//	HORNER(x, c, v)              v = v*x + c
//	LOAD_ONE(r, index, v)        v = the one float at r + index, for use only as the first operand of
//	MUL_ADD_ONE(one, b, v)       v += one * b
//	TO_EXPONENT(v)               shift each lane's low bits into the place of its exponent
//	ADD_LANES(v, spare)          every lane = the sum of all; MAX_LANES likewise
//	STORE_BYTES(r)               round v0 to v3, which it overwrites with v4, and store them as 32 bytes

#define CONSTANT(name, value) \
	DATA  name(SB)/4, $value; \
	GLOBL name(SB), RODATA|NOPTR, $4

CONSTANT(one<>, 1.0)
CONSTANT(perHidden<>, 0.00260416666667) // 1 / hiddenSize
CONSTANT(epsilon<>, 1e-5)
CONSTANT(minusLog2E<>, -1.44269504089)
CONSTANT(tiny<>, 1e-20)
CONSTANT(activationZero<>, 64.0)
CONSTANT(activationRange<>, 63.0)

// EXP2 splits a power into a whole number and a rest of at most a half. Adding 1.5 * 2^23 rounds it and leaves the
// whole number in the low bits, where 127 more make it a float's exponent. A cubic gives 2^rest to within 0.01%.
CONSTANT(lowestPower<>, -60.0)
CONSTANT(highestPower<>, 60.0)
CONSTANT(rounder<>, 12583039.0)
CONSTANT(cubic0<>, 0.99992807)
CONSTANT(cubic1<>, 0.69326099)
CONSTANT(cubic2<>, 0.24261112)
CONSTANT(cubic3<>, 0.05517167)

#define PREPARE_EXP2 \
	SPLAT(lowestPower<>(SB), v10); \
	SPLAT(rounder<>(SB), v11);     \
	SPLAT(cubic0<>(SB), v12);      \
	SPLAT(cubic1<>(SB), v13);      \
	SPLAT(cubic2<>(SB), v14);      \
	SPLAT(cubic3<>(SB), v15)

// EXP2 replaces x, which must be at most highestPower, with 2^x. It overwrites v8 and v9.
#define EXP2(x) \
	FMAX(x, v10, x);     \
	FADD(x, v11, v8);    \
	FSUB(v8, v11, v9);   \
	FSUB(x, v9, x);      \
	TO_EXPONENT(v8);    \
	MOVE(v15, v9);      \
	HORNER(x, v14, v9); \
	HORNER(x, v13, v9); \
	HORNER(x, v12, v9); \
	FMUL(v8, v9, x)

#define LOAD_FOUR(r) \
	LOAD(0, r, v0);  \
	LOAD(32, r, v1); \
	LOAD(64, r, v2); \
	LOAD(96, r, v3)

// func addVector(sum, other []float32)
TEXT ·addVector(SB), NOSPLIT, $0-48
	ARG(sum_base+0(FP), r0)
	ARG(sum_len+8(FP), r1)
	ARG(other_base+24(FP), r2)

next:
	LOAD(0, r0, v0)
	LOAD(0, r2, v1)
	FADD(v0, v1, v0)
	STORE(v0, 0, r0)
	STEP(32, r0)
	STEP(32, r2)
	REPEAT(8, r1, next)
	RETURN

// func normalizeVector(out, in, gains []float32)
TEXT ·normalizeVector(SB), NOSPLIT, $0-72
	SPLAT(perHidden<>(SB), v15)
	ARG(in_base+24(FP), r0)
	ARG(in_len+32(FP), r1)
	ZERO(v4)

mean: // into v4
	LOAD_FOUR(r0)
	FADD(v0, v1, v0)
	FADD(v2, v3, v2)
	FADD(v0, v2, v0)
	FADD(v4, v0, v4)
	STEP(128, r0)
	REPEAT(32, r1, mean)
	ADD_LANES(v4, v0)
	FMUL(v4, v15, v4)

	ARG(in_base+24(FP), r0)
	ARG(in_len+32(FP), r1)
	ZERO(v5)
	ZERO(v6)

variance: // into v5
	LOAD(0, r0, v0)
	LOAD(32, r0, v1)
	FSUB(v0, v4, v0)
	FSUB(v1, v4, v1)
	MUL_ADD(v0, v0, v5)
	MUL_ADD(v1, v1, v6)
	STEP(64, r0)
	REPEAT(16, r1, variance)
	FADD(v5, v6, v5)
	ADD_LANES(v5, v0)
	SPLAT(epsilon<>(SB), v0)
	HORNER(v15, v0, v5)
	FSQRT(v5, v5)
	SPLAT(one<>(SB), v0)
	FDIV(v0, v5, v5)

	ARG(in_base+24(FP), r0)
	ARG(in_len+32(FP), r1)
	ARG(out_base+0(FP), r2)
	ARG(gains_base+48(FP), r3)

scale:
	LOAD(0, r0, v0)
	LOAD(0, r3, v1)
	FSUB(v0, v4, v0)
	FMUL(v0, v5, v0)
	FMUL(v0, v1, v0)
	STORE(v0, 0, r2)
	STEP(32, r0)
	STEP(32, r2)
	STEP(32, r3)
	REPEAT(8, r1, scale)
	RETURN

#define TURN(offset, cos, sin) \
	LOAD(offset, r0, v4);      \
	LOAD((offset+64), r0, v5); \
	FMUL(v4, cos, v6);          \
	FMUL(v5, cos, v7);          \
	MUL_SUB(v5, sin, v6);      \
	MUL_ADD(v4, sin, v7);      \
	STORE(v6, offset, r0);     \
	STORE(v7, (offset+64), r0)

// func rotateVector(heads, angles []float32)
TEXT ·rotateVector(SB), NOSPLIT, $0-48
	ARG(heads_base+0(FP), r0)
	ARG(heads_len+8(FP), r1)
	ARG(angles_base+24(FP), r2)
	LOAD_FOUR(r2)

head:
	TURN(0, v0, v2)
	TURN(32, v1, v3)
	STEP(128, r0)
	REPEAT(32, r1, head)
	RETURN

// func gateVector(values, gates []float32)
TEXT ·gateVector(SB), NOSPLIT, $0-48
	ARG(values_base+0(FP), r0)
	ARG(values_len+8(FP), r1)
	ARG(gates_base+24(FP), r2)
	PREPARE_EXP2
	SPLAT(minusLog2E<>(SB), v5)
	SPLAT(highestPower<>(SB), v6)
	SPLAT(one<>(SB), v7)

next:
	LOAD(0, r0, v0)
	LOAD(0, r2, v1)
	FMUL(v0, v1, v0)
	FMUL(v1, v5, v1)
	FMIN(v1, v6, v1)
	EXP2(v1)
	FADD(v1, v7, v1)
	FDIV(v0, v1, v0)
	STORE(v0, 0, r0)
	STEP(32, r0)
	STEP(32, r2)
	REPEAT(8, r1, next)
	RETURN

// func softmaxVector(scores []float32)
TEXT ·softmaxVector(SB), NOSPLIT, $0-24
	PREPARE_EXP2
	ARG(scores_base+0(FP), r0)
	ARG(scores_len+8(FP), r1)
	LOAD(0, r0, v4)

largest: // into v4
	LOAD(0, r0, v0)
	LOAD(32, r0, v1)
	FMAX(v0, v1, v0)
	FMAX(v4, v0, v4)
	STEP(64, r0)
	REPEAT(16, r1, largest)
	MAX_LANES(v4, v0)

	ARG(scores_base+0(FP), r0)
	ARG(scores_len+8(FP), r1)
	ZERO(v5)

powers: // and their sum into v5
	LOAD(0, r0, v0)
	FSUB(v0, v4, v0)
	EXP2(v0)
	STORE(v0, 0, r0)
	FADD(v5, v0, v5)
	STEP(32, r0)
	REPEAT(8, r1, powers)
	ADD_LANES(v5, v0)
	SPLAT(one<>(SB), v0)
	FDIV(v0, v5, v5)

	ARG(scores_base+0(FP), r0)
	ARG(scores_len+8(FP), r1)

shares:
	LOAD(0, r0, v0)
	LOAD(32, r0, v1)
	FMUL(v0, v5, v0)
	FMUL(v1, v5, v1)
	STORE(v0, 0, r0)
	STORE(v1, 32, r0)
	STEP(64, r0)
	REPEAT(16, r1, shares)
	RETURN

// func mixFoursVector(row []float32, stride int)
TEXT ·mixFoursVector(SB), NOSPLIT, $0-32
	ARG(row_base+0(FP), r3)
	ARG(row_len+8(FP), r4)
	ARG(stride+24(FP), r5)
	TO_BYTES(r5)

group: // of four strides, which starts where the last one's r3 ended
	COPY(r3, r0)
	SUM(r0, r5, r1)
	SUM(r1, r5, r2)
	SUM(r2, r5, r3)
	COPY(r5, r6)

next:
	LOAD(0, r0, v0)
	LOAD(0, r1, v1)
	LOAD(0, r2, v2)
	LOAD(0, r3, v3)
	FADD(v0, v1, v4)
	FSUB(v0, v1, v5)
	FADD(v2, v3, v6)
	FSUB(v2, v3, v7)
	FADD(v4, v6, v0)
	FADD(v5, v7, v1)
	FSUB(v4, v6, v2)
	FSUB(v5, v7, v3)
	STORE(v0, 0, r0)
	STORE(v1, 0, r1)
	STORE(v2, 0, r2)
	STORE(v3, 0, r3)
	STEP(32, r0)
	STEP(32, r1)
	STEP(32, r2)
	STEP(32, r3)
	STEP(-32, r4)
	REPEAT(32, r6, next)
	REPEAT(0, r4, group)
	RETURN

// func quantizeVector(out []byte, row []float32) float32
TEXT ·quantizeVector(SB), NOSPLIT, $0-52
	ARG(row_base+24(FP), r0)
	ARG(row_len+32(FP), r1)
	SPLAT(tiny<>(SB), v6)
	ZERO(v7)

extremes: // the highest into v6, and the lowest into v7
	LOAD_FOUR(r0)
	FMAX(v0, v1, v4)
	FMAX(v2, v3, v5)
	FMAX(v4, v5, v4)
	FMAX(v6, v4, v6)
	FMIN(v0, v1, v4)
	FMIN(v2, v3, v5)
	FMIN(v4, v5, v4)
	FMIN(v7, v4, v7)
	STEP(128, r0)
	REPEAT(32, r1, extremes)
	ZERO(v0)
	FSUB(v0, v7, v7)
	FMAX(v6, v7, v6)
	MAX_LANES(v6, v0)
	SPLAT(activationRange<>(SB), v7)
	FDIV(v6, v7, v0)
	RESULT(ret+48(FP))
	FDIV(v7, v6, v6)

	SPLAT(activationZero<>(SB), v7)
	ARG(row_base+24(FP), r0)
	ARG(row_len+32(FP), r1)
	ARG(out_base+0(FP), r2)

round:
	LOAD_FOUR(r0)
	HORNER(v6, v7, v0)
	HORNER(v6, v7, v1)
	HORNER(v6, v7, v2)
	HORNER(v6, v7, v3)
	STORE_BYTES(r2)
	STEP(128, r0)
	STEP(32, r2)
	REPEAT(32, r1, round)
	RETURN

#define RESCALE(offset) \
	LOAD(offset, r0, v0); \
	LOAD(offset, r2, v1); \
	LOAD(offset, r3, v2); \
	MUL_ADD(v0, v1, v2);  \
	FMUL(v2, v3, v2);      \
	STORE(v2, offset, r0)

// func rescaleVector(sums, scales, offsets []float32, factor float32)
TEXT ·rescaleVector(SB), NOSPLIT, $0-76
	ARG(sums_base+0(FP), r0)
	ARG(sums_len+8(FP), r1)
	ARG(scales_base+24(FP), r2)
	ARG(offsets_base+48(FP), r3)
	SPLAT(factor+72(FP), v3)

next:
	RESCALE(0)
	RESCALE(32)
	STEP(64, r0)
	STEP(64, r2)
	STEP(64, r3)
	REPEAT(16, r1, next)
	RETURN

#define ADD_ROW(row, left, right) \
	LOAD_ONE(row, r8, v10);     \
	MUL_ADD_ONE(v10, v8, left); \
	MUL_ADD_ONE(v10, v9, right)

#define STORE_ROW(left, right) \
	STORE(left, 0, r9);   \
	STORE(right, 32, r9); \
	SUM(r9, r10, r9)

// func multiplyFloatsVector(out []float32, outStride int, a []float32, aStride int, b []float32, bStride, depth, columns int)
TEXT ·multiplyFloatsVector(SB), NOSPLIT, $0-112
	ARG(a_base+32(FP), r0) // r0 to r3 are the rows of a
	ARG(aStride+56(FP), r4)
	TO_BYTES(r4)
	SUM(r0, r4, r1)
	SUM(r1, r4, r2)
	SUM(r2, r4, r3)
	ARG(out_base+0(FP), r4)
	ARG(b_base+64(FP), r5)
	ARG(bStride+88(FP), r6)
	TO_BYTES(r6)
	ARG(columns+104(FP), r7)

tile:
	ZERO(v0)
	ZERO(v1)
	ZERO(v2)
	ZERO(v3)
	ZERO(v4)
	ZERO(v5)
	ZERO(v6)
	ZERO(v7)
	ARG($0, r8) // how far along a's rows
	COPY(r5, r9)
	ARG(depth+96(FP), r10)

deeper:
	LOAD(0, r9, v8)
	LOAD(32, r9, v9)
	ADD_ROW(r0, v0, v1)
	ADD_ROW(r1, v2, v3)
	ADD_ROW(r2, v4, v5)
	ADD_ROW(r3, v6, v7)
	STEP(4, r8)
	SUM(r9, r6, r9)
	REPEAT(1, r10, deeper)

	COPY(r4, r9)
	ARG(outStride+24(FP), r10)
	TO_BYTES(r10)
	STORE_ROW(v0, v1)
	STORE_ROW(v2, v3)
	STORE_ROW(v4, v5)
	STORE_ROW(v6, v7)
	STEP(64, r4)
	STEP(64, r5)
	REPEAT(16, r7, tile)
	RETURN
