// Counts bytes. Equal neighbours would wait for one counter, so they take turns among TABLES.

// A knob comes as a variable of the compiler's environment.
const fn knob(text: &str) -> usize {
    let digits = text.as_bytes();
    let (mut value, mut i) = (0, 0);
    while i < digits.len() {
        value = 10 * value + (digits[i] - b'0') as usize;
        i += 1;
    }
    value
}

const TABLES: usize = knob(env!("TABLES"));
const UNROLL: usize = knob(env!("UNROLL"));

#[no_mangle]
pub unsafe extern "C" fn histogram(counts: &mut [u32; 256], bytes: *const u8, n: usize) {
    let mut tables = [[0u32; 256]; TABLES];
    let mut chunks = std::slice::from_raw_parts(bytes, n).chunks_exact(TABLES * UNROLL);
    for chunk in &mut chunks {
        for (i, &byte) in chunk.iter().enumerate() {
            tables[i % TABLES][byte as usize] += 1;
        }
    }
    for &byte in chunks.remainder() {
        tables[0][byte as usize] += 1;
    }
    for (byte, count) in counts.iter_mut().enumerate() {
        *count = tables.iter().map(|table| table[byte]).sum();
    }
}
