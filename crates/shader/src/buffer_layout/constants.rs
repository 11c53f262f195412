//! Works out the whole numbers in the text of a layout.

use std::collections::HashMap;

use super::declarations::fault;
use super::tokens::Tokens;
use crate::ShaderError;

const MAX_PARENTHESES: usize = 16;
/// Those that bind least come first.
const OPERATORS: [&[&str]; 3] = [&["<"], &["+", "-"], &["*", "/"]];

#[derive(Default)]
pub(super) struct Constants<'a>(pub HashMap<&'a str, u64>);

impl Constants<'_> {
    /// Of numbers, constants, parentheses and `+ - * / <<`.
    pub fn evaluate(&self, tokens: &mut Tokens) -> Result<u64, ShaderError> {
        self.operation(tokens, 0, 0)
    }

    fn operation(&self, tokens: &mut Tokens, level: usize, depth: usize) -> Result<u64, ShaderError> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand(tokens, depth);
        };
        let mut value = self.operation(tokens, level + 1, depth)?;
        while operators.contains(&tokens.peek(0)) {
            let operator = tokens.take();
            if operator == "<" {
                tokens.expect("<")?;
            }
            let right = self.operation(tokens, level + 1, depth)?;
            let result = match operator {
                "+" => value.checked_add(right),
                "-" => value.checked_sub(right),
                "*" => value.checked_mul(right),
                "/" => value.checked_div(right),
                _ => (right < 64).then(|| value.checked_mul(1 << right)).flatten(),
            };
            value = result.ok_or_else(|| fault(tokens.line, "a number is negative or too large"))?;
        }
        Ok(value)
    }

    fn operand(&self, tokens: &mut Tokens, depth: usize) -> Result<u64, ShaderError> {
        if depth < MAX_PARENTHESES && tokens.accept("(") {
            let value = self.operation(tokens, 0, depth + 1)?;
            return tokens.expect(")").map(|()| value);
        }
        let word = tokens.peek(0);
        let digits = word.trim_end_matches(['u', 'U']);
        let written = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => digits.parse().ok(),
        };
        let value = written.or(self.0.get(word).copied());
        let value = value.ok_or_else(|| tokens.unexpected("a whole number or a constant that has been declared"))?;
        tokens.take();
        Ok(value)
    }
}
