//! Round numbers for an axis.

/// About `wanted` round values from `low` to `high`, each with its text.
pub fn ticks(low: f64, high: f64, wanted: f64) -> Vec<(f64, String)> {
    let rough = (high - low) / wanted;
    if !rough.is_normal() || rough < high.abs() * 1e-13 {
        let plain = low == 0.0 || (1e-6..1e6).contains(&low.abs());
        return vec![(low, if plain { (low as f32).to_string() } else { scientific(low) })];
    }
    let power = libm::log10(rough).floor();
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * libm::exp10(power))
        .into_iter()
        .find(|&step| step >= rough * 0.999)
        .unwrap_or(rough);
    let decimals = (-libm::log10(step * 1.001).floor()).max(0.0) as usize;
    let text = |value: f64| {
        if step >= 1e6 || decimals > 6 { scientific(value) } else { format!("{value:.decimals$}") }
    };
    let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .map(|value| (value, text(value).replacen('-', "−", 1)))
        .collect()
}

/// Such as `2.5e-9`, without the noise in a float's last digits.
fn scientific(value: f64) -> String {
    let rounded: f64 = format!("{value:.13e}").parse().unwrap_or(value);
    if rounded == 0.0 { "0".to_owned() } else { format!("{rounded:e}") }
}

/// Whole powers of ten between the exponents `low` and `high`.
pub fn decade_ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let raised = |mark: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹"
            .chars()
            .nth(mark.to_digit(10).map_or(10, |digit| digit as usize))
            .unwrap_or('⁻')
    };
    let whole = ticks(low, high, (high - low).min(8.0))
        .into_iter()
        .map(|(exponent, _)| exponent)
        .filter(|exponent| exponent.fract() == 0.0);
    whole
        .map(|exponent| {
            (
                exponent,
                format!(
                    "10{}",
                    (exponent as i64).to_string().chars().map(raised).collect::<String>()
                ),
            )
        })
        .collect()
}
