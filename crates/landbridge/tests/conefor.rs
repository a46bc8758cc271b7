//! Conefor's published importance of 50 patches, from their areas and distances.

use std::path::Path;

use landbridge::{Control, Index, NodeImportance, RankOptions, rank_graph};

fn read_table(path: &Path, header_lines: usize) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(path).unwrap();
    let numbers = |line: &str| line.split_whitespace().map(|field| field.parse().unwrap()).collect();
    text.lines().skip(header_lines).map(numbers).collect()
}

#[test]
fn conefors_table_comes_out_of_its_graph() {
    let Some(folder) = std::env::var_os("LANDBRIDGE_REFERENCE_DATA") else {
        return eprintln!("skipped: LANDBRIDGE_REFERENCE_DATA is not set");
    };
    let read = |name, header_lines| read_table(&Path::new(&folder).join("graphs").join(name), header_lines);
    let areas: Vec<_> = read("conefor_nodes.txt", 0).iter().map(|row| row[1]).collect();
    let distances = read("conefor_distances.txt", 0);
    let links: Vec<_> = distances.iter().map(|row| (row[0] as u32, row[1] as u32, row[2])).collect();
    let published = read("conefor_node_importances.txt", 1);
    assert_eq!((areas.len(), published.len()), (50, 50));

    let parts =
        [NodeImportance::total, NodeImportance::intra, NodeImportance::flux, NodeImportance::connector];
    for (options, first_column) in
        [(RankOptions::new(100e3).index(Index::Iic), 2), (RankOptions::new(25e3), 6)]
    {
        let importance = rank_graph(&areas, &links, &options, &Control::new()).unwrap();
        for row in &published {
            let node = &importance.nodes()[row[0] as usize - 1];
            for (part, expected) in parts.iter().zip(&row[first_column..]) {
                assert!((part(node) - expected).abs() < 2e-5, "{node:?} is not {row:?}");
            }
        }
    }
}
