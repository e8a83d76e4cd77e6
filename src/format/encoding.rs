//! Bytes to text. `encoding_rs_io` obeys a byte-order mark, and `chardetng` tells the rest.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(super) type ByteSource<'a> = Box<dyn Read + Send + 'a>;

/// A source in which a line end is the same byte as in ASCII.
pub(super) fn narrowed(source: ByteSource<'_>) -> ByteSource<'_> {
    let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    Box::new(WithoutLoneZeros { source, follows_zero: false })
}

/// The encoding of a line. Each line is taken alone, because a stream cannot be seen to its end,
/// and a file that several programs have added to may mix encodings.
pub(super) fn of_line(line: &[u8]) -> &'static Encoding {
    // Most old collections are West European, and this domain tells the detector so.
    const DOMAIN: &[u8] = b"fr";
    // Setting a detector up costs more than reading a row.
    if line.is_ascii() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    detector.guess(Some(DOMAIN), Utf8Detection::Allow)
}

pub(super) fn decode<'a>(line: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    encoding.decode_without_bom_handling(line).0
}

/// A lone zero byte is no character: programs end strings with one, and widen letters with one.
struct WithoutLoneZeros<R> {
    source: R,
    follows_zero: bool,
}

impl<R: Read> Read for WithoutLoneZeros<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.source.read(buffer)?;
            let mut kept = 0;
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = byte;
                kept += usize::from(byte != 0 || self.follows_zero);
                self.follows_zero = byte == 0;
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
