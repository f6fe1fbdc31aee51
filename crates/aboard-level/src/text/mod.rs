//! A level's TOML, read key by key so that every mistake has a line and every unread key is a mistake.

mod table;
mod value;

use toml::Spanned;
use toml::de::DeTable;

pub(crate) use table::Table;
pub(crate) use value::{Read, Value};

use crate::error::excerpt;
use crate::{LevelError, Problem, files, limits};

pub(crate) type Result<T> = std::result::Result<T, LevelError>;

/// A level's text and the name of its file.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn decode(file: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let bytes = files::without_mark(bytes);
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            LevelError::new(file, Some(line), Problem::Syntax("the text is not UTF-8; save it as UTF-8".to_owned()))
        })?;
        Ok(Self { file, text })
    }

    pub fn parse(self) -> Result<Spanned<DeTable<'a>>> {
        let whole = |problem| LevelError::new(self.file, None, problem);
        files::check_size(self.text.len() as u64, limits::MAX_LEVEL_BYTES)
            .map_err(|e| whole(Problem::Unreadable(e)))?;
        // The parser needs a hundred times the memory of densely packed values, so bytes alone are no bound.
        if self.text.bytes().map(pieces).sum::<usize>() > limits::MAX_LEVEL_PIECES {
            let what = "pieces of TOML; keep large meshes in glTF files";
            return Err(whole(Problem::TooMany { what, limit: limits::MAX_LEVEL_PIECES as u64 }));
        }
        DeTable::parse(self.text).map_err(|error| {
            let Some(span) = error.span() else { return whole(Problem::Syntax(error.message().to_owned())) };
            let line = self.line_at(span.start);
            let written = excerpt(self.text.lines().nth(line - 1).unwrap_or_default().trim());
            LevelError::new(self.file, Some(line), Problem::Syntax(format!("{}, in `{written}`", error.message())))
        })
    }

    pub fn line_at(self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    pub fn error_at(self, offset: usize, problem: Problem) -> LevelError {
        LevelError::new(self.file, Some(self.line_at(offset)), problem)
    }
}

/// A list or a table costs the parser three times what a key or a value does, and any dot may open a table.
fn pieces(byte: u8) -> usize {
    match byte {
        b'[' | b'{' | b'.' => 3,
        b',' | b'=' | b'\n' => 1,
        _ => 0,
    }
}
