//! Unpacks gzip as the program of that name does.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Unpacks one gzip member after another. Whatever else follows a member is ignored.
pub(super) struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzip<R> {
    pub(super) fn new(packed: R) -> Self {
        Self(Some(GzDecoder::new(packed)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.len(), rest.iter().take_while(|&&byte| byte == 0).count()) {
                (_, zeros @ 1..) => member.get_mut().consume(zeros),
                (1.., _) if rest.iter().zip(GZIP_MAGIC).all(|(byte, magic)| byte == magic) => {
                    self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner()));
                }
                _ => self.0 = None,
            }
        }
        Ok(0)
    }
}
