//! The table of a shapefile: its `.dbf` part, in dBASE's format, where every value is text of a fixed width.

use encoding_rs::{Encoding, WINDOWS_1252};
use landbridge_support::memory::push;

use crate::error::{Result, bail};
use crate::vector::field::{Field, Value};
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

pub(super) struct DbfTable {
    /// The fields leave out the values of deleted records.
    pub(super) fields: Vec<Field>,
    /// Each record has a flag. The shape of a deleted one is still in the `.shp` file.
    pub(super) is_deleted: Vec<bool>,
}

struct DbfColumn {
    field: Field,
    type_letter: u8,
    width: usize,
}

/// `code_page` is the text of the `.cpg` part.
pub(super) fn read(dbf: &[u8], code_page: Option<&str>) -> Result<DbfTable> {
    let mut header = Bytes::little_endian(dbf);
    header.take(4)?;
    let record_count = header.unsigned(4)?;
    let header_len = header.unsigned(2)?;
    let record_len = header.unsigned(2)?;
    let language_driver = header.take(20)?[17];
    let declared = code_page.and_then(named_encoding).or_else(|| driver_encoding(language_driver));
    let encoding = declared.unwrap_or(WINDOWS_1252);

    let (descriptors, _) =
        header.take(header_len.saturating_sub(DESCRIPTOR_LEN))?.as_chunks::<DESCRIPTOR_LEN>();
    let descriptors = descriptors.iter().take_while(|descriptor| descriptor[0] != END_OF_DESCRIPTORS);
    let mut columns: Vec<_> = descriptors
        .map(|descriptor| DbfColumn {
            field: Field::named(encoding.decode(unpadded(&descriptor[..11])).0),
            type_letter: descriptor[11],
            width: descriptor[16].into(),
        })
        .collect();
    if columns.iter().any(|column| column.width == 0)
        || record_len <= columns.iter().map(|column| column.width).sum()
    {
        bail!("its fields do not fit its records");
    }

    let mut records = header;
    let mut is_deleted = Vec::new();
    for _ in 0..record_count {
        let mut record = Bytes::little_endian(records.take(record_len)?);
        let is_live = record.byte()? != b'*';
        push(&mut is_deleted, !is_live)?;
        for DbfColumn { field, type_letter, width } in columns.iter_mut().filter(|_| is_live) {
            let bytes = unpadded(record.take(*width)?);
            field.has_guessed_text |= declared.is_none() && !bytes.is_ascii();
            push(&mut field.values, value(*type_letter, &encoding.decode(bytes).0))?;
        }
    }
    Ok(DbfTable { fields: columns.into_iter().map(|column| column.field).collect(), is_deleted })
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
