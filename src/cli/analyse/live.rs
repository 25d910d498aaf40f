//! Showing a running search on a terminal.

use console::{Term, truncate_str};
use std::io;

/// Lines on stderr that are drawn over and over in one place, and wiped when this is dropped.
pub(super) struct Live {
    terminal: Term,
    drawn: usize,
}

impl Live {
    /// None unless stderr is a terminal that can redraw.
    pub fn start() -> Option<Self> {
        let terminal = Term::buffered_stderr();
        (terminal.is_term() && !console::is_dumb()).then(|| Self { terminal, drawn: 0 })
    }

    /// Shows the whole of `text` if the terminal is tall enough, and otherwise `brief`.
    pub fn show(&mut self, text: Option<&str>, brief: &str) -> io::Result<()> {
        let (rows, columns) = self.terminal.size();
        let text = text.filter(|text| text.lines().count() < rows.into()).unwrap_or(brief);
        // The cursor rests below the text, so that the echo of Ctrl-C displaces nothing.
        self.terminal.clear_line()?;
        self.terminal.clear_last_lines(std::mem::replace(&mut self.drawn, text.lines().count()))?;
        for line in text.lines() {
            self.terminal.write_line(&truncate_str(line, columns.into(), "…"))?;
        }
        self.terminal.flush()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.show(None, "");
    }
}
