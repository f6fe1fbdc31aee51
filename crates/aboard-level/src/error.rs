//! What is wrong with a level, and where.

use std::{fmt, io};

use crate::ModelError;

/// A level that cannot be loaded. It prints as `file:line: cause`.
#[derive(Debug)]
pub struct LevelError {
    file: String,
    line: Option<usize>,
    problem: Box<Problem>,
}

impl LevelError {
    pub(crate) fn new(file: &str, line: Option<usize>, problem: Problem) -> Self {
        Self { file: file.to_owned(), line, problem: Box::new(problem) }
    }

    /// The level file, as the caller named it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of the mistake, counted from 1; `None` when the file as a whole is at fault.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.problem),
            None => write!(f, "{}: {}", self.file, self.problem),
        }
    }
}

impl std::error::Error for LevelError {}

/// The cause of a [`LevelError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The level file cannot be read, or is too large.
    #[error("{0}")]
    Unreadable(io::Error),
    /// The text is not UTF-8 or not TOML.
    #[error("{0}")]
    Syntax(String),
    /// The level is written in a version of the format that this release does not know.
    #[error("unknown `version` {0}; this release reads version 1")]
    Version(i64),
    /// A key, a name or a word that does not exist.
    #[error("unknown {what} `{word}`{}", Hint(suggestion, choices))]
    #[non_exhaustive]
    Unknown {
        /// What was expected: `key`, `frame`, `block` and so on.
        what: &'static str,
        /// What was written.
        word: String,
        /// The known word that is spelt most like it.
        suggestion: Option<String>,
        /// The known words, when there are few.
        choices: Vec<String>,
    },
    /// A key that is needed and absent, or keys that exclude each other.
    #[error("{0}")]
    Keys(String),
    /// A value of the wrong type, out of range or not finite.
    #[error("`{key}` must be {wanted}, not {found}")]
    #[non_exhaustive]
    Value {
        /// The key that holds the value.
        key: String,
        /// What would have been accepted.
        wanted: String,
        /// What was written.
        found: String,
    },
    /// A value that the world does not accept.
    #[error("`{key}`: {error}")]
    #[non_exhaustive]
    Refused {
        /// The key or the table that holds the value.
        key: String,
        /// Why.
        error: aboard::Error,
    },
    /// Two things have one name.
    #[error("the name `{name}` is used twice, first on line {first_line}")]
    #[non_exhaustive]
    Duplicate {
        /// The name.
        name: String,
        /// The line of its first use.
        first_line: usize,
    },
    /// Frames that are each other's parents, each followed by its parent.
    #[error("frames form a cycle: `{}`", .0.join("` is on `"))]
    Cycle(Vec<String>),
    /// A file that the level names cannot be read.
    #[error("cannot read `{0}`: {1}")]
    MissingFile(String, io::Error),
    /// A glTF file that the level names is broken.
    #[error("`{0}`: {1}")]
    Model(String, ModelError),
    /// A MagicaVoxel file that the level names is broken.
    #[error("`{0}`: {1}")]
    Vox(String, aboard::voxel::VoxFileError),
    /// The level holds more of something than [`limits`](crate::limits) allows.
    #[error("the level has more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that is accepted.
        limit: u64,
    },
}

impl Problem {
    /// `word` is none of `known`.
    pub(crate) fn unknown<'k>(what: &'static str, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        const MOST_LISTED: usize = 16;
        let known: Vec<&str> = known.into_iter().collect();
        let listed = if known.len() <= MOST_LISTED { &known[..] } else { &[] };
        Self::Unknown {
            what,
            word: excerpt(word),
            suggestion: nearest_spelling(word, known.iter().copied()).map(str::to_owned),
            choices: listed.iter().map(|&choice| choice.to_owned()).collect(),
        }
    }
}

/// The word of `known` that `word` is most likely a slip for, whatever the letter case.
pub(crate) fn nearest_spelling<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    const LEAST_LIKENESS: f64 = 0.78;
    // Comparing costs the product of the lengths, so only the start of a very long word takes part.
    let plain = |word: &str| excerpt(word).to_lowercase();
    let word = plain(word);
    let likeness = |other: &str| {
        let other = plain(other);
        strsim::jaro_winkler(&word, &other).max(strsim::normalized_damerau_levenshtein(&word, &other) + 0.15)
    };
    let scored = known.into_iter().map(|other| (likeness(other), other));
    scored.filter(|(score, _)| *score >= LEAST_LIKENESS).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}

/// The start of `text`, fit to print on one line of a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(LONGEST).collect();
    if chars.next().is_some() { start + "..." } else { start }
}

struct Hint<'a>(&'a Option<String>, &'a [String]);

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Hint(Some(word), _) => write!(f, "; did you mean `{word}`?"),
            Hint(None, []) => Ok(()),
            Hint(None, choices) => write!(f, "; expected one of `{}`", choices.join("`, `")),
        }
    }
}
