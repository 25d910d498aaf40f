//! Finding where a JSON object or array ends, and how large it is, without parsing it.

/// Follows the brackets and strings of JSON that comes in pieces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    pub depth: usize,
    pub deepest: usize,
    /// The elements and members within it, at any depth. An empty array or object counts as holding one.
    pub values: usize,
    /// The arrays and objects, itself included.
    containers: usize,
    members: usize,
    bytes: usize,
    pub in_string: bool,
    /// Whether the outermost bracket has been closed.
    pub has_ended: bool,
    escaped: bool,
}

impl Nesting {
    pub fn of(json: &str) -> Self {
        let mut nesting = Self::default();
        nesting.follow(json.as_bytes());
        nesting
    }

    /// Returns how many of the bytes belong to the value, with the white space that follows it.
    pub fn follow(&mut self, bytes: &[u8]) -> usize {
        bytes.iter().take_while(|&&byte| self.step(byte)).count()
    }

    /// No string spans lines. Ending it here gives a lost quote one error, and not one for every line.
    pub fn end_line(&mut self) {
        (self.in_string, self.escaped) = (false, false);
    }

    /// About the most memory that it takes as a `serde_json::Value`, whose arrays and objects have spare capacity.
    pub fn parsed_bytes(&self) -> usize {
        self.bytes + 160 * self.values + 140 * self.members + 200 * self.containers
    }

    fn step(&mut self, byte: u8) -> bool {
        self.bytes += 1;
        match byte {
            _ if self.has_ended => return byte.is_ascii_whitespace(),
            _ if self.escaped => self.escaped = false,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b':' => self.members += 1,
            b',' => self.values += 1,
            b'{' | b'[' => {
                self.depth += 1;
                self.values += 1;
                self.containers += 1;
                self.deepest = self.deepest.max(self.depth);
            }
            b'}' | b']' => (self.has_ended, self.depth) = (self.depth == 1, self.depth.saturating_sub(1)),
            _ => {}
        }
        true
    }
}
