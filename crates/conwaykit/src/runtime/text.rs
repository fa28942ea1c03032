//! From bytes to text, for every file that has any.

use std::io::{self, Read};

/// Decodes UTF-8, or UTF-16 after a byte order mark. A stray byte becomes U+FFFD, which does no harm in a comment.
pub(crate) struct TextReader<R> {
    input: R,
    decoder: encoding_rs::Decoder,
    bytes: Vec<u8>,
}

impl<R: Read> TextReader<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, decoder: encoding_rs::UTF_8.new_decoder(), bytes: Vec::new() }
    }

    /// Appends the text of the next `count` bytes, and says whether the input ended short of them.
    pub(crate) fn read(&mut self, count: u64, text: &mut String) -> io::Result<bool> {
        self.bytes.clear();
        let has_ended = (self.input.by_ref().take(count).read_to_end(&mut self.bytes)? as u64) < count;
        text.reserve(self.decoder.max_utf8_buffer_length(self.bytes.len()).ok_or(io::ErrorKind::OutOfMemory)?);
        // With that much room, it takes all the bytes.
        let _ = self.decoder.decode_to_string(&self.bytes, text, has_ended);
        Ok(has_ended)
    }
}
