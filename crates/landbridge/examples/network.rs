//! The shortest bridges that join three regions.

use landbridge::{BridgeOptions, LabelOptions, Regions};

fn main() -> landbridge::Result<()> {
    let regions = Regions::label("##...#..#".parse()?, &LabelOptions::new())?;
    let network = regions.network(&BridgeOptions::new())?;
    assert_eq!(network.bridges().total_length(), 5.0);
    Ok(())
}
