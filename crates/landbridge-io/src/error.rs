use std::{fmt, io};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Hears of things that the user should know, although they are not errors.
pub type Warn<'a> = &'a dyn Fn(String);

/// A failure, in words for the user.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<usize>,
    cause: String,
}

/// What kind of failure an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The options make no sense, alone or for this map.
    Usage,
    /// A file's content cannot be used.
    Data,
    /// The system could not read or write.
    System(io::ErrorKind),
    /// The user stopped the work.
    Cancelled,
}

impl Error {
    /// An error of some kind, with its cause.
    pub fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, file: None, line: None, cause: cause.to_string() }
    }

    /// An error of the kind [`ErrorKind::Usage`].
    pub fn usage(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    pub(crate) fn data(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Data, cause)
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        f.write_str(&printable(&(place + &self.cause)))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::data("the file is cut short"),
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => Self::data(error),
            kind => Self::new(ErrorKind::System(kind), error),
        }
    }
}

impl From<landbridge::Error> for Error {
    fn from(error: landbridge::Error) -> Self {
        let kind = match error {
            landbridge::Error::Cancelled => ErrorKind::Cancelled,
            landbridge::Error::OutOfMemory { .. } => ErrorKind::System(io::ErrorKind::OutOfMemory),
            _ => ErrorKind::Data,
        };
        Self::new(kind, error)
    }
}

/// Escapes what would act on a terminal rather than show in it.
pub fn printable(text: &str) -> String {
    let acts = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A piece of the user's text, in quotes and not too long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("'{}...'", &text[..cut]),
        None => format!("'{text}'"),
    }
}

/// Returns an [`ErrorKind::Data`] error, optionally `line N => ...`.
macro_rules! bail {
    (line $line:expr => $($message:tt)*) => { return Err($crate::Error::data(format_args!($($message)*)).on_line($line)) };
    ($($message:tt)*) => { return Err($crate::Error::data(format_args!($($message)*))) };
}
pub(crate) use bail;
