//! The value of an `#if`, once its macros are expanded.

use super::scan::{Token, integer};
use crate::error::{Result, check_limit};
use crate::limits::MAX_NESTING;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const MALFORMED: &str = "the condition of an #if cannot be read";

/// A name that is no macro counts as 0, and so does a division by 0.
pub(super) fn evaluate(mut tokens: &[Token]) -> Result<i64> {
    let value = binary(&mut tokens, 0, 0)?;
    if tokens.is_empty() { Ok(value) } else { Err(MALFORMED.into()) }
}

fn binary(tokens: &mut &[Token], level: usize, depth: usize) -> Result<i64> {
    let Some(operators) = LEVELS.get(level) else { return unary(tokens, depth) };
    let mut left = binary(tokens, level + 1, depth)?;
    while let [operator, rest @ ..] = *tokens
        && operators.contains(&operator.text.as_str())
    {
        *tokens = rest;
        let right = binary(tokens, level + 1, depth)?;
        left = match operator.text.as_str() {
            "||" => (left != 0 || right != 0).into(),
            "&&" => (left != 0 && right != 0).into(),
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "==" => (left == right).into(),
            "!=" => (left != right).into(),
            "<" => (left < right).into(),
            ">" => (left > right).into(),
            "<=" => (left <= right).into(),
            ">=" => (left >= right).into(),
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "+" => left.wrapping_add(right),
            "-" => left.wrapping_sub(right),
            "*" => left.wrapping_mul(right),
            "/" => left.checked_div(right).unwrap_or(0),
            _ => left.checked_rem(right).unwrap_or(0),
        };
    }
    Ok(left)
}

fn unary(tokens: &mut &[Token], depth: usize) -> Result<i64> {
    check_limit(depth, MAX_NESTING, "levels in an #if")?;
    let token = tokens.split_off_first().ok_or(MALFORMED)?;
    Ok(match token.text.as_str() {
        "+" => unary(tokens, depth + 1)?,
        "-" => unary(tokens, depth + 1)?.wrapping_neg(),
        "~" => !unary(tokens, depth + 1)?,
        "!" => (unary(tokens, depth + 1)? == 0).into(),
        "(" => {
            let value = binary(tokens, 0, depth + 1)?;
            tokens.split_off_first().filter(|end| end.text == ")").ok_or(MALFORMED)?;
            value
        }
        _ if token.is_word() => 0,
        text => integer(text).ok_or(MALFORMED)?.cast_signed(),
    })
}
