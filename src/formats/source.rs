//! A file's text, out of any compression and archive around it.

use std::io::{self, Read};
use std::path::Path;

use lzma_rust2::XzReader;

use super::toml_file::TomlFile;
use super::{text, workbook};
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Context, Notice, Remedy};

/// Fuzzing would spend its time filling the real limit.
const MAX_BYTES: u64 = if cfg!(fuzzing) { 1 << 22 } else { 1 << 31 };
/// Longer contents are measured before they are kept, so that refusing them takes no memory.
const UNMEASURED_BYTES: u64 = MAX_BYTES / 16;
const MAX_LAYERS: usize = 4;

pub(crate) struct Source {
    pub(crate) name: String,
    /// Its lines end in `\n` alone.
    pub(crate) text: String,
    /// It is a workbook's sheet, with a tab between its cells.
    pub(super) is_sheet: bool,
    /// Which sheet was taken where there are several, or which encoding was assumed.
    pub(crate) notices: Vec<Notice>,
    /// It bounds the reading.
    pub(super) context: Context,
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) place: Place<'a>,
    pub(super) text: &'a str,
}

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) file: &'a str,
    pub(super) line: u32,
}

impl Place<'_> {
    pub(super) fn repeated_name(self, name: &str) -> Error {
        let name = quoted(name);
        self.mistake(format!(
            "the name {name} is repeated; give each state its own"
        ))
    }

    pub(super) fn locate(self, error: Error) -> Error {
        error.at(self.file, self.line)
    }

    pub(super) fn mistake(self, why: impl Into<String>) -> Error {
        self.locate(Error::input(why))
    }
}

impl Line<'_> {
    /// The line is not of the `form` that it should be.
    pub(super) fn unlike(self, form: &str) -> Error {
        self.place
            .mistake(format!("expected {form}, but found {}", quoted(self.text)))
    }
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read_bytes(path: &Path, context: &Context) -> Result<Vec<u8>> {
    context.record_input(path);
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => io::stdin()
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map(|length| length as u64),
        _ => std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
            length if length > MAX_BYTES => Ok(length),
            length => {
                bytes.reserve_exact(length as usize + 1);
                Ok(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64)
            }
        }),
    };
    let length = read.map_err(|cause| Error::io("read", path, &cause))?;
    require_length(length, &name_of(path), context)?;
    Ok(bytes)
}

/// What a file is called in errors, and its text.
pub(crate) fn read_text(path: &Path, context: &Context) -> Result<(String, String)> {
    let Source { name, text, .. } = Source::open(path, context)?;
    Ok((name, text))
}

fn name_of(path: &Path) -> String {
    if path.as_os_str() == "-" {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

fn require_length(length: u64, name: &str, context: &Context) -> Result<()> {
    if length > MAX_BYTES {
        return Err(Error::too_large(format!(
            "{name} holds more than the limit of {} GiB",
            MAX_BYTES >> 30
        )));
    }
    context.require_memory(length.into(), || format!("reading {name}"))
}

impl Source {
    pub(crate) fn open(path: &Path, context: &Context) -> Result<Self> {
        Self::open_sheet(path, None, context)
    }

    /// The file `name` in `folder`, or standard input for `-`.
    pub(crate) fn open_in(folder: &Path, name: &str, context: &Context) -> Result<Self> {
        let folder = if name == "-" { Path::new("") } else { folder };
        Self::open(&folder.join(name), context)
    }

    pub(super) fn open_sheet(path: &Path, sheet: Option<&str>, context: &Context) -> Result<Self> {
        Self::of_bytes(name_of(path), read_bytes(path, context)?, sheet, context)
    }

    pub(crate) fn of_bytes(
        name: String,
        mut bytes: Vec<u8>,
        sheet: Option<&str>,
        context: &Context,
    ) -> Result<Self> {
        for layers in 0.. {
            let Some(inner) = unwrap(&bytes, &name, context)? else {
                break;
            };
            if layers == MAX_LAYERS {
                return Err(Error::too_large(format!(
                    "{name} is packed more than {MAX_LAYERS} times over; unpack it"
                )));
            }
            bytes = inner;
        }
        if workbook::is_workbook(&bytes) {
            let (text, notices) = workbook::read(&bytes, &name, sheet)?;
            let mut source = Self::of_text(name, text, context);
            (source.is_sheet, source.notices) = (true, notices);
            return Ok(source);
        }
        if sheet.is_some() {
            return Err(
                Error::input(format!("{name} is no workbook")).with(Remedy::leave_out("sheet"))
            );
        }
        let notices = Vec::from_iter(text::notice_of_encoding(&bytes, &name));
        let mut text = text::decode(bytes);
        if text.contains('\0') {
            return Err(match name.to_lowercase().contains(".umb") {
                true => unified_markov_binary(&name),
                false => Error::input(format!("{name} is not text; save it as CSV in UTF-8")),
            });
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let source = Self::of_text(name, text, context);
        Ok(Self { notices, ..source })
    }

    /// `text` has been [read](read_text) from the file of this `name`.
    pub(super) fn of_text(
        name: impl Into<String>,
        text: impl Into<String>,
        context: &Context,
    ) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            is_sheet: false,
            notices: Vec::new(),
            context: context.clone(),
        }
    }

    pub(super) fn at(&self, line: u32) -> Place<'_> {
        Place {
            file: &self.name,
            line,
        }
    }

    pub(super) fn toml(&self) -> TomlFile<'_> {
        let Self { name, text, .. } = self;
        TomlFile { name, text }
    }

    pub(super) fn mistake(&self, why: &str) -> Error {
        Error::input(format!("{} {why}", self.name))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let (mut start, mut number) = (0, 0);
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).chain([self.text.len()]);
        ends.filter_map(move |end| {
            let text = self.text[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            let is_bare = matches!(text.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']);
            let text = if is_bare { text } else { text.trim() };
            number += 1;
            (!text.is_empty()).then(|| Line {
                place: self.at(number),
                text,
            })
        })
    }
}

/// The refusal of the binary format that PRISM and Storm share.
fn unified_markov_binary(name: &str) -> Error {
    Error::input(format!(
        "{name} is in the binary format UMB, which markovq does not read; export the model as DRN instead, \
         with storm --exact --exportbuild model.drn or prism -exportmodel model.drn"
    ))
}

/// What is inside `bytes`, if they are gzip, xz or tar.
fn unwrap(bytes: &[u8], name: &str, context: &Context) -> Result<Option<Vec<u8>>> {
    let damaged = |cause: io::Error| match cause.kind() {
        io::ErrorKind::OutOfMemory => {
            Error::too_large(format!("unpacking {name} takes too much memory"))
        }
        _ => Error::input(format!(
            "{name} is damaged or cut short: {}",
            quoted(&cause.to_string())
        )),
    };
    let is_xz = bytes.starts_with(b"\xfd7zXZ\0");
    if is_xz || bytes.starts_with(b"\x1f\x8b") {
        let max_kibibytes = (MAX_BYTES >> 10) as u32;
        let unpacked = |most: u64| {
            let reader: Box<dyn Read> = match is_xz {
                true => Box::new(XzReader::new_mem_limit(bytes, true, max_kibibytes)),
                false => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
            };
            reader.take(most + 1)
        };
        let mut inner = Vec::new();
        let read = |most, into: &mut _| unpacked(most).read_to_end(into).map_err(damaged);
        if read(UNMEASURED_BYTES, &mut inner)? as u64 > UNMEASURED_BYTES {
            inner.clear();
            let mut reader = io::BufReader::with_capacity(1 << 18, unpacked(MAX_BYTES));
            let length = io::copy(&mut reader, &mut io::sink()).map_err(damaged)?;
            require_length(length, name, context)?;
            read(MAX_BYTES, &mut inner)?;
        }
        return Ok(Some(inner));
    }
    if !matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar ")) || !bytes[..257].contains(&0) {
        return Ok(None);
    }
    let (mut files, mut has_index) = (Vec::new(), false);
    for entry in tar::Archive::new(bytes).entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        has_index |= entry.path().is_ok_and(|path| path.ends_with("index.json"));
        if entry.header().entry_type().is_file() {
            let contents = bytes
                .get(entry.raw_file_position() as usize..)
                .and_then(|rest| rest.get(..entry.size() as usize));
            files.push(contents.ok_or_else(|| damaged(io::ErrorKind::UnexpectedEof.into()))?);
        }
    }
    match files[..] {
        _ if has_index && (files.len() > 1 || name.to_lowercase().contains(".umb")) => {
            Err(unified_markov_binary(name))
        }
        [file] => Ok(Some(file.to_vec())),
        _ => Err(Error::input(format!(
            "{name} is an archive of {} files; unpack it, and name the chain's",
            files.len()
        ))),
    }
}
