//! Finding where a JSON object or array ends, without parsing it.

/// Follows the brackets and strings of JSON that comes in pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    pub depth: usize,
    pub in_string: bool,
    /// Whether the outermost bracket has been closed.
    pub has_ended: bool,
    escaped: bool,
}

impl Nesting {
    /// Returns how many of the bytes belong to the value, with the white space that follows it.
    pub fn follow(&mut self, bytes: &[u8]) -> usize {
        bytes.iter().take_while(|&&byte| self.step(byte)).count()
    }

    fn step(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.has_ended => return byte.is_ascii_whitespace(),
            _ if self.escaped => self.escaped = false,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => (self.has_ended, self.depth) = (self.depth == 1, self.depth.saturating_sub(1)),
            _ => {}
        }
        true
    }
}
