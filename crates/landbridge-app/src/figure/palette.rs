//! The colours of figures. Red is kept for the answer, and every ramp runs from light to dark or back, so
//! that it can be read without telling hues apart.

use landbridge_io::view::colour::{Colour, PAPER, mix, rgb};

pub const GAP: Colour = rgb(0xf6f5f1);
pub const BLOCKED: Colour = rgb(0xbcc4cf);
pub const BOUNDARY: Colour = rgb(0x7b3294);
pub const ANSWER: Colour = rgb(0xcc182c);

/// Six of Okabe and Ito's colours, which stay apart for readers with red-green colour blindness.
pub const DISTINCT: [Colour; 6] =
    [rgb(0x009e73), rgb(0x56b4e9), rgb(0xe69f00), rgb(0x0072b2), rgb(0xcc79a7), rgb(0xf0e442)];

/// For land whose colour says nothing, beside a layer.
pub const LAND: Colour = rgb(0x6fb59c);

pub const IMPORTANCE: &[Colour] =
    &[rgb(0xd5e8a8), rgb(0x86cdb4), rgb(0x3aa6c0), rgb(0x2362a8), rgb(0x15235e)];
pub const WEIGHT: &[Colour] = &[rgb(0xf9b25c), rgb(0xf0702e), ANSWER];
pub const DETOUR: &[Colour] = &[ANSWER, rgb(0xf58142), rgb(0xffdc73)];
pub const CURRENT: &[Colour] = &[rgb(0x14123a), rgb(0x5c1a74), rgb(0xb5367a), rgb(0xf8765c), rgb(0xfdf6b2)];
pub const GAIN: &[Colour] = &[rgb(0xffe9a0), rgb(0xf9a23c), rgb(0xd9541e), rgb(0x7d1d10)];
/// From a loss, through no change, to a gain.
pub const CHANGE: &[Colour] = &[rgb(0x8c1d18), rgb(0xf0915e), rgb(0xd9dfd0), rgb(0x6fb1d6), rgb(0x17458c)];
pub const RESISTANCE: &[Colour] = &[GAP, rgb(0xe2d4ba), rgb(0xae9670)];
/// For a map's own values.
pub const VALUES: &[Colour] = &[rgb(0xfbf3b9), rgb(0x8fd08c), rgb(0x2a9d9a), rgb(0x34598f), rgb(0x3b1457)];

/// For what matters less than the same in full colour.
pub fn pale(colour: Colour) -> Colour {
    mix(colour, PAPER, 0.62)
}
