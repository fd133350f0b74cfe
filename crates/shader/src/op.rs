//! The one definition of each operation on words. Folding, the machine and the reference all call it.

/// The only NaN whose bits a shader can see. Processors differ in the ones that they make.
const NAN: u32 = 0x7fc0_0000;

/// Declares the operations, each with the function of up to three words that defines it.
macro_rules! operations {
    ($($name:ident => $function:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op {
            $($name,)*
        }

        impl Op {
            /// Hands its function to a caller, which is compiled anew for each operation.
            #[inline(always)]
            pub(crate) fn call<C: Caller>(self, caller: C) -> C::Output {
                match self {
                    $(Self::$name => caller.call($function),)*
                }
            }
        }
    };
}

pub(crate) trait Caller {
    type Output;

    fn call(self, function: impl Fn(u32, u32, u32) -> u32) -> Self::Output;
}

operations! {
    Add => floats(|a, b| a + b),
    Subtract => floats(|a, b| a - b),
    Multiply => floats(|a, b| a * b),
    Divide => floats(|a, b| a / b),
    Min => floats(|a, b| if b < a || a.is_nan() { b } else { a }),
    Max => floats(|a, b| if a < b || a.is_nan() { b } else { a }),
    Floor => floats(|a, _| a.floor()),
    Ceil => floats(|a, _| a.ceil()),
    Trunc => floats(|a, _| a.trunc()),
    Round => floats(|a, _| a.round_ties_even()),
    Sqrt => floats(|a, _| a.sqrt()),
    Sin => floats(|a, _| libm::sinf(a)),
    Cos => floats(|a, _| libm::cosf(a)),
    Tan => floats(|a, _| libm::tanf(a)),
    Asin => floats(|a, _| libm::asinf(a)),
    Acos => floats(|a, _| libm::acosf(a)),
    Atan => floats(libm::atan2f),
    Sinh => floats(|a, _| libm::sinhf(a)),
    Cosh => floats(|a, _| libm::coshf(a)),
    Tanh => floats(|a, _| libm::tanhf(a)),
    Asinh => floats(|a, _| libm::asinhf(a)),
    Acosh => floats(|a, _| libm::acoshf(a)),
    Atanh => floats(|a, _| libm::atanhf(a)),
    Exp => floats(|a, _| libm::expf(a)),
    Exp2 => floats(|a, _| libm::exp2f(a)),
    Log => floats(|a, _| libm::logf(a)),
    Log2 => floats(|a, _| libm::log2f(a)),
    Pow => floats(libm::powf),
    Less => |a, b, _| truth(f32::from_bits(a) < f32::from_bits(b)),
    LessOrEqual => |a, b, _| truth(f32::from_bits(a) <= f32::from_bits(b)),
    Equal => |a, b, _| truth(f32::from_bits(a) == f32::from_bits(b)),

    AddInt => |a, b, _| a.wrapping_add(b),
    SubtractInt => |a, b, _| a.wrapping_sub(b),
    MultiplyInt => |a, b, _| a.wrapping_mul(b),
    DivideInt => ints(|a, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
    RemainderInt => ints(|a, b| a.checked_rem(b).unwrap_or(0)),
    DivideUint => |a, b, _| a.checked_div(b).unwrap_or(0),
    RemainderUint => |a, b, _| a.checked_rem(b).unwrap_or(0),
    MinInt => ints(i32::min),
    MaxInt => ints(i32::max),
    MinUint => |a, b, _| a.min(b),
    MaxUint => |a, b, _| a.max(b),
    LessInt => |a, b, _| truth(a.cast_signed() < b.cast_signed()),
    LessUint => |a, b, _| truth(a < b),
    EqualBits => |a, b, _| truth(a == b),
    ShiftLeft => |a, b, _| a.wrapping_shl(b),
    ShiftRightInt => ints(|a, b| a.wrapping_shr(b.cast_unsigned())),
    ShiftRightUint => |a, b, _| a.wrapping_shr(b),
    And => |a, b, _| a & b,
    Or => |a, b, _| a | b,
    Xor => |a, b, _| a ^ b,
    Select => |condition, a, b| (condition & a) | (!condition & b),

    FloatToInt => |a, _, _| (f32::from_bits(a) as i32).cast_unsigned(),
    FloatToUint => |a, _, _| f32::from_bits(a) as u32,
    IntToFloat => |a, _, _| (a.cast_signed() as f32).to_bits(),
    UintToFloat => |a, _, _| (a as f32).to_bits(),
    FloatToBits => |a, _, _| if f32::from_bits(a).is_nan() { NAN } else { a },
    FloatToHalf => |a, _, _| to_half(f32::from_bits(a)),
    HalfToFloat => |a, _, _| from_half(a).to_bits(),
}

impl Op {
    pub(crate) fn apply(self, args: [u32; 3]) -> u32 {
        self.call(args)
    }
}

impl Caller for [u32; 3] {
    type Output = u32;

    fn call(self, function: impl Fn(u32, u32, u32) -> u32) -> u32 {
        function(self[0], self[1], self[2])
    }
}

#[inline(always)]
fn floats(function: impl Fn(f32, f32) -> f32) -> impl Fn(u32, u32, u32) -> u32 {
    #[inline(always)]
    move |a, b, _| function(f32::from_bits(a), f32::from_bits(b)).to_bits()
}

#[inline(always)]
fn ints(function: impl Fn(i32, i32) -> i32) -> impl Fn(u32, u32, u32) -> u32 {
    #[inline(always)]
    move |a, b, _| function(a.cast_signed(), b.cast_signed()).cast_unsigned()
}

#[inline(always)]
fn truth(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

/// The bits of the nearest half float, with ties to even.
fn to_half(value: f32) -> u32 {
    if value.is_nan() {
        return 0x7e00;
    }
    let (sign, size) = (value.to_bits() >> 16 & 0x8000, value.abs().min(65_536.0));
    // Below 2^-14 the steps are all 2^-24. A mantissa that rounds up carries into the exponent.
    let exponent = (size.to_bits() >> 23).max(127 - 14);
    let steps = libm::scalbnf(size, 127 + 10 - exponent.cast_signed()).round_ties_even() as u32;
    sign | (((exponent - (127 - 14)) << 10) + steps)
}

/// The value of the half float in a word's low bits.
fn from_half(bits: u32) -> f32 {
    let size = match (bits >> 10 & 31, bits & 1_023) {
        (31, 0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (0, mantissa) => libm::scalbnf(mantissa as f32, -24),
        (exponent, mantissa) => {
            libm::scalbnf((1_024 + mantissa) as f32, exponent.cast_signed() - 25)
        }
    };
    if bits & 0x8000 == 0 { size } else { -size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_float_comes_back_as_it_was() {
        for bits in (0..=0xffff).filter(|&bits| !from_half(bits).is_nan()) {
            assert_eq!(to_half(from_half(bits)), bits);
        }
        assert_eq!([1.0, 65_519.0, 65_520.0, 1e9].map(to_half), [0x3c00, 0x7bff, 0x7c00, 0x7c00]);
    }
}
