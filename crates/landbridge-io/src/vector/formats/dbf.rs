//! The table of a shapefile: its `.dbf` part, in dBASE's format, where every value is text of a fixed width.

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Result, bail};
use crate::read::text::line::guess_encoding;
use crate::vector::field::{Fields, TextFault, Value};
use crate::vector::formats::bytes::Bytes;

const DESCRIPTOR_LEN: usize = 32;
const END_OF_DESCRIPTORS: u8 = 0x0d;

/// The code page that each of the usual language drivers stands for. A header names one in a byte.
const LANGUAGE_DRIVERS: [(&[u8], u16); 14] = [
    (&[0x03, 0x57, 0x58, 0x59], 1252),
    (&[0x13, 0x7b], 932),
    (&[0x26, 0x65], 866),
    (&[0x4d, 0x7a], 936),
    (&[0x4e, 0x79], 949),
    (&[0x4f, 0x78], 950),
    (&[0x50, 0x7c], 874),
    (&[0x7d], 1255),
    (&[0x7e], 1256),
    (&[0xc8], 1250),
    (&[0xc9], 1251),
    (&[0xca], 1254),
    (&[0xcb], 1253),
    (&[0xcc], 1257),
];

pub(super) struct DbfTable<'a> {
    records: Vec<&'a [u8]>,
    columns: Vec<DbfColumn>,
    encoding: &'static Encoding,
    is_encoding_guessed: bool,
}

struct DbfColumn {
    field: usize,
    type_letter: u8,
    /// These are its bytes in a record.
    place: std::ops::Range<usize>,
}

impl<'a> DbfTable<'a> {
    /// Adds its columns to `fields`. `code_page` is the text of the `.cpg` part.
    pub(super) fn open(dbf: &'a [u8], code_page: Option<&str>, fields: &mut Fields) -> Result<Self> {
        let mut bytes = Bytes::little_endian(dbf);
        bytes.take(4)?;
        let record_count = bytes.unsigned(4)?;
        let header_len = bytes.unsigned(2)?;
        let record_len = bytes.unsigned(2)?;
        let language_driver = bytes.take(20)?[17];
        let (descriptors, _) =
            bytes.take(header_len.saturating_sub(DESCRIPTOR_LEN))?.as_chunks::<DESCRIPTOR_LEN>();
        let descriptors: Vec<_> =
            descriptors.iter().take_while(|descriptor| descriptor[0] != END_OF_DESCRIPTORS).collect();
        // A record begins with the mark of whether it is deleted.
        let mut end = 1;
        let mut places = Vec::new();
        for descriptor in &descriptors {
            places.push(end..end + usize::from(descriptor[16]));
            end += usize::from(descriptor[16]);
        }
        if end > record_len || places.iter().any(|place| place.is_empty()) {
            bail!("its fields do not fit its records");
        }
        let records: Vec<_> =
            bytes.take(record_count.saturating_mul(record_len))?.chunks(record_len).collect();

        let names = descriptors.iter().map(|descriptor| unpadded(&descriptor[..11]));
        let texts = records
            .iter()
            .flat_map(|record| places.iter().map(|place| whole_letters(&record[place.clone()])));
        let named = code_page.and_then(named_encoding);
        // Programs leave the language driver at their default, even when they write UTF-8.
        let (encoding, is_encoding_guessed) = match named
            .ok_or_else(|| guess_encoding(names.clone().chain(texts)))
        {
            Ok(named) => (named, false),
            Err(guess) if guess == UTF_8 => (guess, false),
            Err(guess) => driver_encoding(language_driver).map_or((guess, true), |driver| (driver, false)),
        };
        let columns = names.zip(&descriptors).zip(places).map(|((name, descriptor), place)| DbfColumn {
            field: fields.add(&encoding.decode(name).0),
            type_letter: descriptor[11],
            place,
        });
        Ok(Self { columns: columns.collect(), records, encoding, is_encoding_guessed })
    }

    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    pub(super) fn is_deleted(&self, index: usize) -> bool {
        self.records.get(index).is_some_and(|record| record[0] == b'*')
    }

    /// Gives a feature the values of the record at `index`, if there is one.
    pub(super) fn copy_record(&self, index: usize, feature: u32, fields: &mut Fields) -> Result<()> {
        let Some(record) = self.records.get(index) else { return Ok(()) };
        for &DbfColumn { field, type_letter, ref place } in &self.columns {
            let stored = &record[place.clone()];
            let bytes = if self.encoding == UTF_8 { whole_letters(stored) } else { unpadded(stored) };
            let (text, _, is_garbled) = self.encoding.decode(bytes);
            if is_garbled {
                fields.doubt(field, || TextFault::Garbled(self.encoding.name().into()));
            } else if self.is_encoding_guessed && !bytes.is_ascii() {
                fields.doubt(field, || TextFault::Guessed(self.encoding.name().into()));
            }
            fields.set(field, feature, value(type_letter, &text))?;
        }
        Ok(())
    }
}

/// A value without its padding. Long UTF-8 that was cut to fit may end within a letter, which is left out too.
fn whole_letters(stored: &[u8]) -> &[u8] {
    const LONG: usize = 50;
    let bytes = unpadded(stored);
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() && bytes.len() >= stored.len().max(LONG) => {
            &bytes[..error.valid_up_to()]
        }
        _ => bytes,
    }
}

/// A `.cpg` file may say `UTF-8`, `1252`, `ANSI 1251`, `CP936` or `88591`.
fn named_encoding(name: &str) -> Option<&'static Encoding> {
    let digits: String = name.chars().filter(char::is_ascii_digit).collect();
    Encoding::for_label_no_replacement(name.as_bytes()).or_else(|| match digits.strip_prefix("8859") {
        Some(part) => Encoding::for_label(format!("iso-8859-{part}").as_bytes()),
        None => codepage::to_encoding_no_replacement(digits.parse().ok()?),
    })
}

fn driver_encoding(driver: u8) -> Option<&'static Encoding> {
    let (_, code_page) = LANGUAGE_DRIVERS.iter().find(|(drivers, _)| drivers.contains(&driver))?;
    codepage::to_encoding(*code_page)
}

fn unpadded(bytes: &[u8]) -> &[u8] {
    bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())].trim_ascii()
}

/// A null is blank, or else stars for a number, zeros for a date and a question mark for a truth value.
fn value(type_letter: u8, text: &str) -> Value {
    match (type_letter, text.as_bytes()) {
        (_, []) | (b'N' | b'F', [b'*', ..]) | (b'D', b"00000000") | (b'L', b"?") => Value::Null,
        (b'N' | b'F', _) if let Ok(number) = text.parse() => Value::Int(number),
        (b'N' | b'F', _) if let Ok(number) = text.parse() => Value::Float(number),
        (b'D', digits) if digits.len() == 8 && digits.is_ascii() => {
            Value::Text(format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]).into())
        }
        _ => Value::Text(text.into()),
    }
}
