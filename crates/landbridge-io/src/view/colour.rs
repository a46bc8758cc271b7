//! Colours, and those that the page of every figure has.

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const PAPER: Colour = [255; 3];
pub const INK: Colour = rgb(0x1c2128);
pub const FAINT_INK: Colour = rgb(0x59626d);

/// The colour that CSS writes with the same six digits.
pub const fn rgb(digits: u32) -> Colour {
    let [_, red, green, blue] = digits.to_be_bytes();
    [red, green, blue]
}

/// `over` where `share` is 1, and `under` where it is 0.
pub fn mix(under: Colour, over: Colour, share: f64) -> Colour {
    let channel = |under: u8, over: u8| f64::from(under) * (1.0 - share) + f64::from(over) * share;
    [0, 1, 2].map(|index| (channel(under[index], over[index]) + 0.5) as u8)
}

/// The colour at `share`, from 0 to 1, along two or more evenly spaced colours.
pub fn along(ramp: &[Colour], share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (ramp.len() - 1) as f64;
    let before = (place as usize).min(ramp.len() - 2);
    mix(ramp[before], ramp[before + 1], place - before as f64)
}
