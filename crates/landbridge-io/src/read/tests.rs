//! Text as people save or type it. The binary formats are tested from Python, where GDAL can write them.

use std::cell::RefCell;
use std::ops::ControlFlow;

use landbridge::Control;

use crate::error::{ErrorKind, Result};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::read::ReadOptions;

/// The values, with `|` between rows and `_` for nodata; and the warnings.
fn read_with(bytes: &[u8], options: ReadOptions) -> Result<(String, String)> {
    let notes = RefCell::new(String::new());
    let mut raster =
        Raster::from_reader(bytes, "map", &options, &|note| *notes.borrow_mut() += &note.plain())?;
    let block = raster.hold(&Control::new()).map_err(|error| error.in_file("map"))?;
    let cell = |index| match block.values.number(index) {
        value if block.is_missing(index) || value.is_nan() => "_".into(),
        value => raster.alphabet.symbol(value).map_or(value.to_string(), String::from),
    };
    let row =
        |row: usize| (0..raster.cols).map(|col| cell(row * raster.cols + col)).collect::<Vec<_>>().join(" ");
    Ok(((0..raster.rows).map(row).collect::<Vec<_>>().join("|"), notes.into_inner()))
}

fn read(text: &str) -> Result<(String, String)> {
    read_with(text.as_bytes(), ReadOptions::default())
}

/// `warning` is a part of what must be said, or empty if nothing may be.
#[track_caller]
fn assert_reads(text: &str, values: &str, warning: &str) {
    let (found, notes) = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(found, values, "{text:?}");
    assert!(notes.contains(warning) && notes.is_empty() == warning.is_empty(), "{text:?}: {notes}");
}

const GRID: &str = "0 1 1 0|1 0 0 0|0 0 1 1";

#[test]
fn every_mix_of_habits_reads_alike() {
    let spellings = [["0", "1"], ["0.0", "1.0"], ["FALSE", "true"], ["\"0\"", "\"1\""], ["0e0", "+1"]];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let separator = rng.choice([" ", "  ", "\t", ",", ", ", ";", "; ", ""]).unwrap();
        let words = match separator {
            "" => spellings[0],
            ";" if rng.bool() => ["0,0", "1,00"],
            _ => rng.choice(spellings).unwrap(),
        };
        let (padding, end) = (separator.repeat(3), rng.choice(["", "", " ", separator]).unwrap());
        let title = rng.choice(["", "North shore", "# cover, 2020", "Survey 12 March", "Sheet1"]).unwrap();
        let mut lines = vec![rng.choice(["", &padding]).unwrap().to_owned()];
        lines.extend((!title.is_empty()).then(|| title.to_owned() + rng.choice(["", &padding]).unwrap()));
        lines.extend((rng.u8(..4) == 0).then(|| "3 4".into()));
        for row in GRID.split('|') {
            let cells: Vec<_> = row.split(' ').map(|cell| words[usize::from(cell == "1")]).collect();
            lines.push(cells.join(separator) + end);
            lines.extend((rng.u8(..5) == 0).then(String::new));
        }
        lines.extend(rng.bool().then_some(padding));
        let text = lines.join(rng.choice(["\n", "\r\n", "\r"]).unwrap());
        let with_mark = format!("\u{feff}{text}");
        let bytes = match rng.u8(..4) {
            0 => with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            2 => with_mark.into_bytes(),
            _ => text.clone().into_bytes(),
        };
        let (values, notes) =
            read_with(&bytes, ReadOptions::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((values.as_str(), notes.is_empty()), (GRID, title.is_empty()), "{text:?}: {notes}");
    }
}

#[test]
fn headers_and_brackets() {
    for (text, warning) in [
        (",0,1,2,3\n0,0,1,1,0\n1,1,0,0,0\n2,0,0,1,1", "first column as an index"),
        (",0.0,1.0,2.0,3.0\n0.0,0,1,1,0\n1.0,1,0,0,0\n2.0,0,0,1,1", "first column as an index"),
        ("id,a,b,c,d\n1,0,1,1,0\n2,1,0,0,0\n3,0,0,1,1", "index"),
        ("\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 0 1 1 0\n\"2\" 1 0 0 0\n\"3\" 0 0 1 1", "index"),
        ("\"\";\"V1\";\"V2\";\"V3\";\"V4\"\n\"a\";0;1;1;0\n\"b\";1;0;0;0\n\"c\";0;0;1;1", "index"),
        ("Title,,,\n0,1,2,3\n0,1,1,0\n1,0,0,0\n0,0,1,1", "names of the columns"),
        (",4,5,6,7\n3,0,1,1,0\n4,1,0,0,0\n5,0,0,1,1", "first column as an index"),
        ("y,15.0,45.0,75.0,105.0\n90.5,0,1,1,0\n60.5,1,0,0,0\n30.5,0,0,1,1", "first column as an index"),
        ("\"V3\" \"V4\" \"V5\" \"V6\"\n\"7\" 0 1 1 0\n\"8\" 1 0 0 0\n\"9\" 0 0 1 1", "index"),
        ("\"1\" 0 1 1 0\n\"2\" 1 0 0 0\n\"3\" 0 0 1 1", "read as an index"),
        ("[\"0110\", \"1000\", \"0011\"]", "strings in quotes"),
        ("V1,V2,V3,V4\n0,1,1,0\n1,0,0,0\n0,0,1,1", "names of the columns"),
        ("```\n0 1 1 0\n1 0 0 0\n0 0 1 1\n```", "line 5 is skipped"),
        ("[[0 1 1 0]\n [1 0\n  0 0]\n [0 0 1 1]]", ""),
        ("array([[0., 1., 1., 0.],\n [1., 0., 0., 0.],\n [0., 0., 1., 1.]], dtype=float32)", ""),
        ("[\n [\n 0,\n 1, 1, 0\n ],\n [true, false, 0, 0],\n [0, 0, 1, 1],\n]", ""),
        ("[0, 1, 1, 0]\n[1, 0, 0, 0]\n[0, 0, 1, 1]", ""),
    ] {
        assert_reads(text, GRID, warning);
    }
}

#[test]
fn values_and_doubts() {
    for (text, values, warning) in [
        ("1,,NA\n#N/A,nan,-2.5", "1 _ _|_ _ -2.5", ""),
        ("1\t\t300\n0\t1\t", "1 _ 300|0 1 _", ""),
        ("\t1\t0\n\t0\t1", "_ 1 0|_ 0 1", "first column is empty"),
        ("1,0,1\n,,\n0,1,1", "1 0 1|_ _ _|0 1 1", "row of nodata"),
        ("9007199254740993 0 1", "9007199254740993 0 1", ""),
        ("2,3,\n0,1,1\n1,0,0", "0 1 1|1 0 0", ""),
        ("4,9,\n0,1,1\n1,0,0", "4 9 _|0 1 1|1 0 0", ""),
        ("7", "7", ""),
        ("0\n1\n0", "0|1|0", ""),
        ("-1\n2.5\n30", "-1|2.5|30", ""),
        ("2\n0 1\n1 0", "0 1|1 0", ""),
        ("2 2\n0 1\n1 0", "0 1|1 0", "read as the map's size"),
        ("3 2\n0 1\n1 0", "3 2|0 1|1 0", "read as a row"),
        ("1 1\n0 1\n1 0", "1 1|0 1|1 0", ""),
        ("0 1 2\n2 0 1", "0 1 2|2 0 1", "counts up"),
        ("North shore\n11 0 0\n21 0 0\n41 0 0", "11 0 0|21 0 0|41 0 0", "title"),
        ("4 5 6 7\n1 0 0 1", "4 5 6 7|1 0 0 1", "counts up"),
        ("1,,\n0,1,1\n1,0,0", "1 _ _|0 1 1|1 0 0", "a single value"),
        (",7,3\n9,1,0\n4,0,1", "_ 7 3|9 1 0|4 0 1", "begins with an empty cell"),
        (",1,1\n0,1,0\n0,0,1", "_ 1 1|0 1 0|0 0 1", ""),
        ("41\n42", "4 1|4 2", "each digit"),
        ("0,0,1\n1,0,0\n2,1,1\n3,0,0", "0 0 1|1 0 0|2 1 1|3 0 0", "like an index"),
    ] {
        assert_reads(text, values, warning);
    }
    let told = |text: &str, header| {
        read_with(text.as_bytes(), ReadOptions { header: Some(header), ..Default::default() }).unwrap()
    };
    assert_eq!(told("2 2\n0 1\n1 0", false), ("2 2|0 1|1 0".into(), String::new()));
    assert_eq!(told(",7,3\n9,1,0\n4,0,1", true).0, "1 0|0 1");
    assert_eq!(told("North shore\n5 6 9\n0 1 0", true).0, "0 1 0");
    assert_eq!(told("North shore\nwest mid east\n5 6 9\n0 1 0", true).0, "5 6 9|0 1 0");
    assert_eq!(told("5 6 7\n0 1 0", true), ("0 1 0".into(), String::new()));
}

#[test]
fn parsing_can_be_cancelled() {
    for text in ["0 1\n1 0", "#.\n.#"] {
        let control = Control::new().on_progress(|_| ControlFlow::Break(()));
        let options = ReadOptions { control, ..ReadOptions::default() };
        assert_eq!(read_with(text.as_bytes(), options).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn the_style_of_a_text_is_kept() {
    for (text, separator, header) in [
        ("0;1\n1;0", Some(';'), ""),
        ("2 3\n010\n100", None, "4 5\n"),
        ("#,.\n.,#", Some(','), ""),
        ("type octile\nheight 1\nwidth 1\nmap\n.", None, "type octile\nheight 4\nwidth 5\nmap\n"),
    ] {
        let raster = Raster::from_reader(text.as_bytes(), "map", &ReadOptions::default(), &drop).unwrap();
        let style = raster.text_style.unwrap();
        assert_eq!((style.separator, style.header.text(4, 5)), (separator, header.into()));
    }
}

#[test]
fn symbols() {
    for (text, values, warning) in [
        ("# #\r\n\r\n.é \r\n", "#   #|. é  ", ""),
        ("2 3\n#.#\n..#", "# . #|. . #", "read as the map's size"),
        ("1 2\n#.", "# .", ""),
        ("##\n  \n#.", "# #|   |# .", ""),
        ("#. \n.#  \n", "# .|. #", ""),
        ("#.;\n.#;\n", "# .|. #", "end every line"),
        ("#,.\n.,#\n", "# .|. #", "separator"),
        ("\"#\",\".\"\n\",\",\"#\"\n", "# .|, #", "strings in quotes"),
        (r##"[["#", "\u2588"], ["\"", "\\"]]"##, "# █|\" \\", "strings in quotes"),
        ("[['#' '.'\n  '#']\n ['.' ' ' '#']]", "# . #|.   #", "strings in quotes"),
        ("[\n  \"#.#\",\n  \"..#\"\n]", "# . #|. . #", "strings in quotes"),
        ("\"#\".\n.\"\"#", "\" # \" .|. \" \" #", ""),
        ("##1#\n#..2", "# # 1 #|# . . 2", ""),
    ] {
        assert_reads(text, values, warning);
    }
    let literal = ReadOptions { format: Some(Format::Symbols), ..Default::default() };
    assert_eq!(read_with(b"01S \n110 ", literal).unwrap().0, "0 1 S  |1 1 0  ");
}

#[test]
fn formats_with_a_header_of_their_own() {
    assert_reads("P1\n# made by hand\n4 3\n0110 1000\n0 0 1 1\n", GRID, "");
    assert_reads("P2 2 1 300\n300 # last\n7", "300 7", "");
    assert_reads("ncols 2\rnrows 1\rxllcorner 0\ryllcorner 0\rcellsize 0,5\r1,5 *", "1.5 _", "");
    assert_reads("type octile\r\nwidth 2\r\nheight 1\r\nmap\r\n.@ \r\n\r\n", ". @", "");
    let long_line =
        format!("ncols 50000\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n{}", "10 ".repeat(50000));
    assert_reads(&long_line, "10 ".repeat(50000).trim_end(), "");
}

#[test]
fn faults_are_located() {
    const ESRI: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n";
    const MOVING_AI: &str = "type octile\nheight 2\nwidth 2\nmap\n";
    for (text, message) in [
        (" \n\n", "map: the file is empty"),
        ("0 1 0\n0 1\n1 1 1", "line 2: this row has 2 cells, but the row on line 1 has 3"),
        ("0,1,0\n0,1,1\n1,", "line 3: this row has 2 cells"),
        ("0,1,0\n0,1,1,1\n1,0,0", "line 2: this row has 4 cells"),
        ("0110\n011\n0110", "line 2: this row has 3 cells"),
        ("101\n0110\n0110", "line 2: this row has 4 cells"),
        ("0 l 0 1\n0 1 1 0\n1 1 1 0", "line 1: 'l', value 2"),
        ("x,1,0,1\n0,1,1,0\n1,1,1,0", "line 1: 'x', value 1"),
        ("1.0.0.1\n0,1,1,0\n1,1,1,0", "line 1: '1.0.0.1', value 1"),
        ("[\"#.#\",\n \"#.\"]", "line 2: this row has 2 cells"),
        ("{\"type\": \"FeatureCollection\", \"features\": []}", "this is GeoJSON"),
        ("2020,,,\n0,1,1,0\n1,0,0,0", "line 1: 2020 may be a title or a row"),
        ("O110\n0110\n0110", "line 1: 'O', value 1"),
        ("0110\n01x0\n0110", "line 2: 'x', value 3"),
        ("0 1 0\n0 1 1\nthe end now", "line 3: 'the'"),
        ("3 3\n0 1 0\n0 1 1", "line 3: the file is cut short"),
        ("9000000000 3\n0 1 0", "line 2: the file is cut short"),
        ("9000000000 3\n010", "line 2: the file is cut short"),
        ("1 4\n0 1 0", "line 1: this line says 1 rows of 4 cells"),
        ("1,5;1.234;0", "line 1: '1.234', value 2 of the row, has another decimal mark"),
        ("\"1,234\",0,1", "thousands separator"),
        ("[[0, 1],\n [1, 0]", "line 2: the file is cut short"),
        ("[[0 1 ... 1]\n [1 0 ... 0]]", "NumPy left cells out"),
        ("[[0 1]\n ...\n [1 0]]", "line 2: '...' stands outside the brackets of a row. NumPy"),
        ("[[[0, 1]], [[1, 0]]]", "two dimensions"),
        ("#.#\n#.\n###", "line 2: this row has 2 cells"),
        ("0 1\n\0", "line 2: this is neither text"),
        ("P2 2 1 3\n1 4", "line 2: '4' is not a whole number from 0 to 3"),
        (&format!("{ESRI}1 0\n1"), "line 7: the file is cut short"),
        (&format!("{ESRI}1 0\n1 0 1"), "line 7: there are more values"),
        (&format!("{ESRI}1 o\n1 0"), "line 6: 'o' is not a number"),
        (&format!("{MOVING_AI}..\n"), "line 5: the file is cut short"),
        (&format!("{MOVING_AI}..\n.x"), "line 6: 'x', character 2"),
        (&format!("{MOVING_AI}..\n...\n"), "line 6: this row has 3 cells"),
        (
            "type octile\nheight 9000000000\nwidth 2\nmap\n..",
            "line 2: a map of 9000000000 x 2 cells is too large",
        ),
    ] {
        let error = read(text).expect_err(text).to_string();
        assert!(error.starts_with("map") && error.contains(message), "{text:?}: {error}");
    }
}
