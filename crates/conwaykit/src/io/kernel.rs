//! A kernel of weights, from a file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::formats::npy;
use crate::model::rule::Kernel;
use crate::runtime::text::TextReader;
use crate::runtime::{Error, Result};

const MAX_TEXT_BYTES: u64 = 32 << 20;

impl Kernel {
    /// Reads a NumPy `.npy` array, or any text that parses as a kernel, such as CSV or JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        File::open(path).map_err(Error::from).and_then(read).map_err(|error| error.in_file(path))
    }
}

fn read(input: impl Read) -> Result<Kernel> {
    let (mut input, mut text) = (BufReader::new(input), String::new());
    if input.fill_buf()?.starts_with(npy::MAGIC) {
        return npy::read_kernel(&mut input);
    }
    if !TextReader::new(input).read(MAX_TEXT_BYTES + 1, &mut text)? {
        return Err(Error::too_large(format!("a kernel's text may have at most {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    text.parse()
}
