//! Characters that cannot be seen, or that look like a plain space. A diff in which only they differ has to show them.

/// `text` with each such character replaced by a sign that names it, such as `⟨U+200B zero-width space⟩`.
pub fn named(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match name_of(character) {
            Some(name) => shown += &format!("⟨U+{:04X} {name}⟩", u32::from(character)),
            None => shown.push(character),
        }
    }
    shown
}

fn name_of(character: char) -> Option<&'static str> {
    Some(match character {
        ' ' | '\t' | '\n' | '\r' => return None,
        '\u{a0}' | '\u{202f}' => "no-break space",
        '\u{ad}' => "soft hyphen",
        '\u{200b}' => "zero-width space",
        '\u{200c}' => "zero-width non-joiner",
        '\u{200d}' => "zero-width joiner",
        '\u{2060}' => "word joiner",
        '\u{feff}' => "byte-order mark",
        '\u{2028}' | '\u{2029}' => "line separator",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "direction mark",
        '\u{fe00}'..='\u{fe0f}' => "variation selector",
        '\u{e0000}'..='\u{e007f}' => "hidden tag",
        _ if character.is_whitespace() => "space",
        _ if character.is_control() => "control character",
        _ => return None,
    })
}
