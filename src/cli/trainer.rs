//! The engine's half of training a network: self-play, driven by a trainer over stdin and stdout.
//!
//! The trainer sends one line of JSON settings. Then, until its input ends, the engine writes the inputs of every game,
//! the length of the new samples as a `u64`, and those samples; and reads the evaluations, as `f32`. Numbers are
//! little-endian.

use crate::games::entry::StartBatch;
use std::error::Error;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

pub(super) fn serve(start: StartBatch) -> Result<ExitCode, Box<dyn Error>> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    if output.is_terminal() {
        return Err("this subject writes binary data for a trainer to read; run training/train.py instead".into());
    }
    let mut line = String::new();
    input.read_line(&mut line)?;
    let settings = serde_json::from_str(&line).map_err(|error| format!("the first line is not JSON: {error}"))?;
    let mut batch = start(&settings)?;
    let (mut inputs, mut samples, mut answer) = (vec![], vec![], vec![0; 4 * batch.evaluations_len()]);
    loop {
        batch.write_inputs(&mut inputs);
        for part in [&inputs[..], &(samples.len() as u64).to_le_bytes(), &samples] {
            output.write_all(part)?;
        }
        output.flush()?;
        inputs.clear();
        samples.clear();
        if input.fill_buf()?.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        input.read_exact(&mut answer).map_err(|error| format!("cannot read a whole batch of evaluations: {error}"))?;
        let evaluations: Vec<_> = answer.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        if !evaluations.iter().all(|number| number.is_finite()) {
            return Err("an evaluation is not a finite number: the network has diverged".into());
        }
        batch.advance(&evaluations, &mut samples);
    }
}
