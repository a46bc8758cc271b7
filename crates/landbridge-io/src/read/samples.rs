//! Bringing stored samples into whole bytes, in this machine's order.

/// Appends `count` samples of 1, 2 or 4 bits, packed from the high end of each byte.
pub(super) fn unpack(packed: &[u8], bits: usize, count: usize, out: &mut Vec<u8>) {
    out.extend(
        (0..count).map(|index| packed[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1)),
    );
}

/// Brings samples of `size` bytes into this machine's byte order.
pub(super) fn swap_bytes(bytes: &mut [u8], size: usize) {
    fn swap<const SIZE: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|sample| sample.reverse());
    }
    match size {
        2 => swap::<2>(bytes),
        4 => swap::<4>(bytes),
        8 => swap::<8>(bytes),
        _ => {}
    }
}
