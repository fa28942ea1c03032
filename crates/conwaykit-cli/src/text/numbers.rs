//! The ways in which numbers may be written on the command line.

use std::time::Duration;

use conwaykit::{BigInt, BigUint, Rect};

/// A count past this many bits would take long even to print.
const MAX_COUNT_BITS: u64 = 1 << 16;

fn whole(text: &str) -> Option<BigUint> {
    let digits = text.replace('_', "");
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// A count of any size, as `1000`, `1_000`, `1e6`, `2.5e9` or `2^40`.
pub fn big_count(text: &str) -> Result<BigUint, String> {
    let malformed = || "expected a whole number, 0 or more, such as 1000, 1_000, 1e6 or 2^40".to_owned();
    let too_large = || format!("the most is 2^{MAX_COUNT_BITS}");
    let power = |base: BigUint, exponent: &str| {
        let exponent = whole(exponent.strip_prefix('+').unwrap_or(exponent)).ok_or_else(malformed)?;
        let within_reach = |&exponent: &u32| base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_COUNT_BITS;
        u32::try_from(exponent).ok().filter(within_reach).map(|exponent| base.pow(exponent)).ok_or_else(too_large)
    };
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(whole(base).ok_or_else(malformed)?, exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = whole(&format!("{units}{decimals}")).ok_or_else(malformed)? * power(10u8.into(), exponent)?;
        let divisor = BigUint::from(10u8).pow(decimals.replace('_', "").len() as u32);
        (&scaled % &divisor == BigUint::ZERO).then(|| scaled / divisor).ok_or_else(malformed)?
    } else {
        whole(text).ok_or_else(malformed)?
    };
    if count > BigUint::from(1u8) << MAX_COUNT_BITS { Err(too_large()) } else { Ok(count) }
}

/// A count that fits `T`, written as for [`big_count`].
pub fn count<T: TryFrom<BigUint>>(text: &str) -> Result<T, String> {
    T::try_from(big_count(text)?).map_err(|_| format!("it must be under 2^{}", 8 * size_of::<T>()))
}

/// A [`count`] of at least 1.
pub fn positive<T: TryFrom<BigUint>>(text: &str) -> Result<T, String> {
    if big_count(text)? == BigUint::ZERO { Err("it must be at least 1".to_owned()) } else { count(text) }
}

/// The extent of each axis. A bare `Vec` would tell clap to take the option many times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size(pub Vec<usize>);

/// Extents as `200`, `30x50` or `64x64x64`.
pub fn size(text: &str) -> Result<Size, String> {
    let extent = |text: &str| match whole(text.trim()).map(usize::try_from) {
        None => Err("expected extents such as 200, 30x50 or 64x64x64"),
        Some(Ok(0)) => Err("every extent must be at least 1"),
        Some(Ok(extent)) => Ok(extent),
        Some(Err(_)) => Err("that is more cells than any memory holds"),
    };
    Ok(Size(text.split(['x', 'X', '×']).map(extent).collect::<Result<_, _>>()?))
}

/// Bytes as `4G`, `1.5GiB`, `500M` or a plain number. Units are powers of 1024.
pub fn bytes(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let prefix = unit.strip_suffix("IB").or_else(|| unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == prefix);
    match (number.trim().replace('_', "").parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)) as u64),
        _ => Err("expected an amount of memory such as 500M or 4G".to_owned()),
    }
}

fn coordinate(text: &str) -> Result<BigInt, String> {
    match text.trim().strip_prefix('-') {
        Some(distance) => big_count(distance).map(|distance| -BigInt::from(distance)),
        None => big_count(text.trim()).map(BigInt::from),
    }
}

/// An x and a y, as `-2,1e6`.
pub fn point(text: &str) -> Result<(BigInt, BigInt), String> {
    let (x, y) = text.split_once(',').ok_or("expected X,Y, such as 1,1 or -2,0")?;
    Ok((coordinate(x)?, coordinate(y)?))
}

/// A corner, a width and a height, as `-20,-10,40,20`.
pub fn rectangle(text: &str) -> Result<Rect, String> {
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        return Err("expected X,Y,WIDTH,HEIGHT, such as -20,-10,40,20".to_owned());
    };
    Ok(Rect { x: coordinate(x)?, y: coordinate(y)?, width: positive(width)?, height: positive(height)? })
}

/// A time in seconds, more than 0.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(1e9)))
        .ok_or_else(|| "expected seconds, more than 0".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_in_every_spelling() {
        for (text, value) in [("0", 0), ("1_000", 1000), ("1e18", 10u64.pow(18)), ("2.5E3", 2500), ("2^40", 1 << 40)] {
            assert_eq!(count(text), Ok(value), "{text}");
        }
        assert_eq!(big_count("2^200"), Ok(BigUint::from(1u8) << 200));
        for text in ["", "-1", "1.5", "1.25e1", "1e-3", "2^", "e5", "2^99999999999", "1e99999", "ten", "2^64"] {
            assert!(count::<u64>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_and_amounts_of_memory() {
        assert_eq!(size("30x50"), Ok(Size(vec![30, 50])));
        assert!(["", "3x", "0x3", "3x-3", "99999999999999999999"].iter().all(|text| size(text).is_err()));
        assert_eq!(["4G", "1.5MiB", "64kb", "9"].map(bytes), [Ok(4 << 30), Ok(3 << 19), Ok(1 << 16), Ok(9)]);
        assert!(["", "G", "-1G", "0", "4X", "inf"].iter().all(|text| bytes(text).is_err()));
    }
}
