//! A buffered reader whose clones share one file, each with a position of its own.
//! Unlike a memory map, it gives an error and not SIGBUS when a build truncates the file.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

const BUFFER_SIZE: usize = 8192;

pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

#[derive(Clone)]
pub struct SharedReader<'a> {
    source: Arc<Mutex<dyn Source + 'a>>,
    length: u64,
    position: u64,
    buffer: Arc<Vec<u8>>,
    /// The offset of `buffer` in `source`.
    buffer_offset: u64,
}

impl<'a> SharedReader<'a> {
    pub fn new(source: impl Source + 'a, length: u64) -> SharedReader<'a> {
        let source = Arc::new(Mutex::new(source));
        SharedReader { source, length, position: 0, buffer: Arc::default(), buffer_offset: 0 }
    }

    fn fill_buffer(&mut self) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_SIZE];
        let mut source = self.source.lock().unwrap();
        source.seek(SeekFrom::Start(self.position))?;
        let byte_count = source.read(&mut buffer)?;
        buffer.truncate(byte_count);
        (self.buffer, self.buffer_offset) = (buffer.into(), self.position);
        Ok(())
    }
}

impl Read for SharedReader<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if !(self.buffer_offset..self.buffer_offset + self.buffer.len() as u64).contains(&self.position) {
            self.fill_buffer()?;
        }
        let byte_count = (&self.buffer[(self.position - self.buffer_offset) as usize..]).read(target)?;
        self.position += byte_count as u64;
        Ok(byte_count)
    }
}

impl Seek for SharedReader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
