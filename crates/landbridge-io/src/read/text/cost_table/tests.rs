//! One table, as different programs and people write it.

use std::cell::RefCell;

use crate::error::Result;
use crate::raster::value_set::Alphabet;
use crate::read::text::cost_table::parse_cost_table;

/// The entries as `values=cost`, and the warnings.
fn read(text: &str, alphabet: &Alphabet) -> Result<(String, String)> {
    let notes = RefCell::new(String::new());
    let entries = parse_cost_table(text, alphabet, &|note| *notes.borrow_mut() += &note.plain())?;
    let entries: Vec<_> = entries.iter().map(|entry| format!("{}={}", entry.values, entry.cost)).collect();
    Ok((entries.join(" "), notes.into_inner()))
}

#[test]
fn one_table_in_many_forms() {
    for (text, warning) in [
        ("71,2.5\n11,inf", ""),
        ("71,Grass&nbsp;,2.5\n11,Water,inf", ""),
        ("71   2.5\n11   missing", ""),
        ("71=2.5\n11=blocked", ""),
        ("value;cost;\n71;2,5;\n11;#N/A;\n;;", ""),
        ("cost\tvalue\n2.5\t71\nNA\t11", ""),
        ("value,name,cost\n71,Grass,2.5\n11,\"Water; all, deep\",NA", ""),
        ("Grass,71,2.5\nOpen water,11,NA", ""),
        ("71,Grass,2.5\n11,Barrier,NA", ""),
        ("class,value\r71,2.5\r\r11,NA", ""),
        ("Resistance (deer),nlcd\n2.5,71\nNA,11", ""),
        ("Land cover  cost\n71 2.5\n11 NA", ""),
        ("code,canopy_cover,cost\n71,10,2.5\n11,0,NA", ""),
        ("value, name, cost\n\n71, \"Grass,\n\"\"tall\"\"\", 2.5\n\n11, Water,", "line 6 has no cost"),
        ("71,2.5\n11,\n", "line 2 has no cost"),
        ("71 Tall grass 2.5\n11 Water NA", ""),
        ("# deer\n71 2.5 # grass\n11 NA\n# end", ""),
        (",value,cost\n0,71,2.5\n1,11,", "line 3 has no cost"),
        (",0,1\n0,71,2.5\n1,11,inf", "'1' is read as the costs"),
        (",cost\n71,2.5\n11,inf", ""),
        ("\"\",\"lc\",\"r\"\n\"1\",71,2.5\n\"2\",11,NA", "'r' is read as the costs"),
        ("\"lc\" \"cost\"\n\"1\" 71 2.5\n\"2\" 11 NA", ""),
        ("\"1\" 71 2.5\n\"2\" 11 NA", ""),
        ("OID,Value,Count,Resistance\n0,71,900,2.5\n1,11,40,NoData", ""),
        ("Costs for deer in 2020\n71 2.5\n11 NA", "line 1 is skipped"),
        ("Deer,,\n,,\ncode,name,cost\n71,Grass,2.5\n11,Water,NA", "line 1 is skipped"),
    ] {
        let (entries, notes) =
            read(text, &Alphabet::Numbers).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(entries, "71=2.5 11=inf", "{text:?}");
        assert!(notes.contains(warning) && notes.is_empty() == warning.is_empty(), "{text:?}: {notes}");
    }
}

#[test]
fn lists_nodata_and_symbols() {
    assert_eq!(read("\"1,2\",5\n3..9,6\nNA,7", &Alphabet::Numbers).unwrap().0, "1,2=5 3..9=6 nodata=7");
    let symbols = Alphabet::Symbols(vec!['#', '.', 'G']);
    assert_eq!(read("symbol,name,cost\n#,wall,9\n.G,floor,1", &symbols).unwrap().0, "#=9 .G=1");
    assert_eq!(read("# walls are dear\n# 9\n~ 3", &symbols).unwrap().0, "#=9 ~=3");
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, cause) in [
        ("value,cost", "has no rows"),
        ("71,x\n11,2", "line 1: the cost 'x' is not a number"),
        ("71,Grass,2o\n11,Water,2", "line 1: the cost '2o' is not a number"),
        ("name,value,cost\nGrass,71,2o\nWater,11,2", "line 2: the cost '2o'"),
        ("Deer\n21..24 5o\n11 2", "line 2: the cost '5o'"),
        ("nlcd,canopy_cover,cost\n71,10,2\n11,0,3", "name them 'value' and 'cost'"),
        ("71,2\n11", "line 2: a cost table has two columns"),
        ("71,2\n11,2,5\n12,3", "line 2: a cost table has two columns"),
        ("value,cost\n71,2\n11,2,5\n12,3", "line 3: a cost table has two columns"),
        ("value,cost\n71,2,5\n11,2,5", "line 2: a cost table has two columns"),
        ("1,5,10\n6,9,20", "name them 'value' and 'cost'"),
        ("value,cost_deer,cost_fox\n1,2,3", "name them 'value' and 'cost'"),
        ("21 Zone 2 5\n22 Crops 7", "line 1: a cost table has two columns"),
        ("71,\"1,000\"", "thousands separator"),
    ] {
        let error = read(text, &Alphabet::Numbers).expect_err(text).to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}
