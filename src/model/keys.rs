//! Which shortcut a key stands for, whatever the keyboard's layout.

/// `key` and `code` are those of a keyboard event. A letter comes back in lower case, whatever Caps Lock says. A layout
/// without Latin letters gives the letter that has the same place on a US keyboard, so `ы` is `s`.
pub fn shortcut_name(key: &str, code: &str) -> String {
    let mut letters = key.chars();
    match (letters.next(), letters.next(), code.strip_prefix("Key")) {
        (Some(letter), None, Some(place)) if !letter.is_ascii() => place.to_ascii_lowercase(),
        (Some(letter), None, _) => letter.to_ascii_lowercase().into(),
        _ => key.to_owned(),
    }
}
