//! Bringing stored samples into whole bytes, in this machine's order.

/// Fills `out` with samples of under 16 bits that are packed from the high end of each byte. Each gets one
/// byte, or two if it has more than 8 bits.
pub(super) fn unpack(packed: &[u8], bits: usize, out: &mut [u8]) {
    if 8 % bits == 0 {
        for (samples, byte) in out.chunks_mut(8 / bits).zip(packed) {
            for (index, sample) in samples.iter_mut().enumerate() {
                *sample = byte << (index * bits) >> (8 - bits);
            }
        }
        return;
    }
    for (index, out) in out.chunks_mut(bits.div_ceil(8)).enumerate() {
        // A sample lies within three bytes.
        let byte = |step: usize| packed.get(index * bits / 8 + step).copied().unwrap_or(0);
        let sample = u32::from_be_bytes([byte(0), byte(1), byte(2), 0]) << (index * bits % 8) >> (32 - bits);
        match out {
            [one] => *one = sample as u8,
            two => two.copy_from_slice(&(sample as u16).to_ne_bytes()),
        }
    }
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
