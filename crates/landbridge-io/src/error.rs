//! Failures, as data that locates the fault. The front ends put them into words.

use std::{fmt, io};

use crate::message::{Message, Setting, message};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: its kind, the file or option and the line at fault, and its cause.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    /// It is boxed, since every result has room for an error.
    subject: Option<Box<Message>>,
    line: Option<usize>,
    cause: Message,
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
    pub fn new(kind: ErrorKind, cause: impl Into<Message>) -> Self {
        Self { kind, subject: None, line: None, cause: cause.into() }
    }

    /// An error of the kind [`ErrorKind::Usage`].
    pub fn usage(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    /// An error of the kind [`ErrorKind::Data`].
    pub fn data(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Data, cause)
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.subject.get_or_insert_with(|| Box::new(file.into()));
        self
    }

    /// Names the option at fault, unless an option or a file is named already.
    pub fn in_setting(mut self, setting: Setting) -> Self {
        self.subject.get_or_insert_with(|| Box::new(setting.into()));
        self
    }

    /// The same failure in other words.
    pub fn map_cause(self, reword: impl FnOnce(Message) -> Message) -> Self {
        Self { cause: reword(self.cause), ..self }
    }

    /// The same failure, as one of another kind.
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Names the line at fault, unless one is named already.
    pub fn on_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The place at fault, and the cause.
    pub fn message(&self) -> Message {
        let place = match (self.subject.as_deref().cloned(), self.line) {
            (Some(subject), Some(line)) => message![subject, ", line {line}: "],
            (Some(subject), None) => message![subject, ": "],
            (None, Some(line)) => message!["line {line}: "],
            (None, None) => Message::default(),
        };
        place.and(self.cause.clone())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message().plain())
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

/// Returns an [`ErrorKind::Data`] error from a format string, optionally after `line N =>`. One that names an
/// option is built from a [`message!`] instead.
#[macro_export]
macro_rules! return_data_error {
    (line $line:expr => $($text:tt)*) => {
        return Err($crate::error::Error::data(format_args!($($text)*)).on_line($line))
    };
    ($($text:tt)*) => { return Err($crate::error::Error::data(format_args!($($text)*))) };
}
pub use return_data_error as bail;
