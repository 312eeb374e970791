//! Cells of an export that hold other people's text. In a spreadsheet they stay text.

/// A spreadsheet shows a longer number as `4.47701E+11`, and saves it so.
const MOST_DIGITS_SHOWN: usize = 11;

/// Words such as `447700900123`, `12/3` or `1e5` would become a number or a date.
pub fn words_cell(words: &str) -> String {
    let has_no_letter = words.contains(|sign: char| sign.is_ascii_digit()) && !words.contains(char::is_alphabetic);
    let is_a_value = has_no_letter || words.parse::<f64>().is_ok_and(f64::is_finite);
    if is_a_value { text_cell(&format!("'{words}")) } else { text_cell(words) }
}

/// A leading apostrophe keeps a spreadsheet from running the text as a formula, or rounding it as a number.
pub fn text_cell(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let loses_digits =
        text.bytes().all(|byte| byte.is_ascii_digit()) && (text.starts_with('0') || text.len() > MOST_DIGITS_SHOWN);
    let text = if is_formula || loses_digits { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', ';', '"', '\n', '\r', '\t']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Without a byte-order mark, Excel reads a file in a local code page, and garbles all that is not ASCII.
pub fn for_spreadsheets(csv: String) -> String {
    if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") }
}
