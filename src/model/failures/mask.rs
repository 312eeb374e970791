//! An error's text without what differs from run to run: ids, times, amounts and addresses.

/// What follows these is mostly a stack trace or a dump of the request.
const MOST_WORDS: usize = 60;
const MOST_CHARACTERS: usize = 2_000;
const MASK: &str = "#";

/// Words that belong to a number beside them, so that `900 ms` equals `2 s` and `3 May` equals `14 June`.
const PARTS_OF_A_VALUE: &str = "ms s sec secs second seconds millisecond milliseconds min mins minute minutes h hour \
    hours day days b kb mb gb kib mib gib byte bytes usd eur gbp am pm utc gmt z jan january feb february mar march apr \
    april may jun june jul july aug august sep sept september oct october nov november dec december mon monday tue \
    tuesday wed wednesday thu thursday fri friday sat saturday sun sunday";
/// After these, even a word with no digit is an id if it is written in capitals.
const BEFORE_AN_ID: &str = "id order reservation booking ticket invoice reference ref sku";
/// After these, any short number is a code.
const BEFORE_A_CODE: &str = "status statuscode status_code errorcode error_code errno sqlstate http";
/// `code` is a status code after these, and not as in "postal code".
const KINDS_OF_CODE: &str = "error status exit response http with";
/// Next to these, a number is a code if HTTP has such a status.
const BEFORE_A_STATUS: &str = "answered returned responded replied error failed got received response with";
const AFTER_A_STATUS: &str = "error bad unauthorized forbidden not too internal service gateway conflict unprocessable \
    client server response status";

/// Two errors are one cause if their patterns are equal. A pattern is a key, and is not meant to be shown.
pub fn pattern(error: &str) -> String {
    let start: String = error.chars().take(MOST_CHARACTERS).collect();
    let words = words(&start);
    let mut kept: Vec<&str> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let before = words.get(..index).unwrap_or_default();
        let after = words.get(index + 1);
        let follows_a_mask = kept.last() == Some(&MASK);
        if varies(word, before, after) || (follows_a_mask && word.is_in(PARTS_OF_A_VALUE)) {
            // A list of ids, or a date and a time, is one value however long it is.
            if !follows_a_mask {
                kept.push(MASK);
            }
        } else if follows_a_mask {
            // "1 seat" and "2 seats" say the same.
            kept.push(word.lower.strip_suffix('s').unwrap_or(&word.lower));
        } else {
            kept.push(&word.lower);
        }
        if kept.len() == MOST_WORDS {
            break;
        }
    }
    kept.join(" ")
}

struct Word<'a> {
    text: &'a str,
    lower: String,
    /// Whether only white space parts it from the word before.
    continues_a_phrase: bool,
}

impl Word<'_> {
    fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|listed| listed == self.lower)
    }

    fn has_digit(&self) -> bool {
        self.text.bytes().any(|byte| byte.is_ascii_digit())
    }
}

/// Letters of other scripts make words of their own, since Chinese and Japanese put no space around a number.
fn words(text: &str) -> Vec<Word<'_>> {
    let is_latin = |letter: char| letter.is_ascii_alphanumeric() || "_-.@+".contains(letter);
    let is_foreign = |letter: char| !letter.is_ascii() && letter.is_alphanumeric();
    let mut words = Vec::new();
    let mut rest = text;
    while let Some((gap, from_word)) = rest.find(char::is_alphanumeric).and_then(|at| rest.split_at_checked(at)) {
        let end = if from_word.starts_with(is_foreign) {
            from_word.find(|letter| !is_foreign(letter))
        } else if gap == "?" {
            // This is the query of an address.
            from_word.find(char::is_whitespace)
        } else {
            from_word.find(|letter| !is_latin(letter))
        };
        let word = end.and_then(|end| from_word.get(..end)).unwrap_or(from_word);
        let word = word.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        rest = from_word.get(word.len()..).unwrap_or_default();
        words.push(Word { text: word, lower: word.to_lowercase(), continues_a_phrase: gap.trim().is_empty() });
    }
    words
}

fn varies(word: &Word, before: &[Word], after: Option<&Word>) -> bool {
    if word.has_digit() {
        return !is_code(word, before, after);
    }
    let in_capitals = word.text.len() >= 5 && word.text.bytes().all(|byte| byte.is_ascii_uppercase());
    word.text.contains(['@', '='])
        || (after.is_some_and(Word::has_digit) && word.is_in(PARTS_OF_A_VALUE))
        || (in_capitals && before.last().is_some_and(|previous| previous.is_in(BEFORE_AN_ID)))
        || looks_random(word.text)
}

/// A generated id has far more capitals than a name in camel case.
fn looks_random(text: &str) -> bool {
    let capitals = text.bytes().filter(u8::is_ascii_uppercase).count();
    let small = text.bytes().filter(u8::is_ascii_lowercase).count();
    text.len() >= 14 && capitals * 10 > text.len() * 3 && small * 5 > text.len()
}

/// A status or error code tells causes apart, so it is the one kind of number that stays.
fn is_code(word: &Word, before: &[Word], after: Option<&Word>) -> bool {
    if let Some(digits) = ["http", "error", "status"].iter().find_map(|prefix| word.lower.strip_prefix(prefix)) {
        return digits.trim_start_matches(['_', '-']).parse::<u16>().is_ok();
    }
    let Ok(number) = word.text.parse::<u16>() else { return false };
    let next_in_phrase = after.filter(|next| next.continues_a_phrase);
    let is_status = matches!(number, 400..=431 | 451 | 499..=511 | 520..=530);
    let counts_something = next_in_phrase
        .is_some_and(|next| next.is_in(PARTS_OF_A_VALUE) || (next.lower.ends_with('s') && !next.is_in(AFTER_A_STATUS)));
    match before {
        [.., last] if last.is_in(BEFORE_A_CODE) => true,
        [.., kind, code] if code.lower == "code" => kind.is_in(KINDS_OF_CODE) || !code.continues_a_phrase,
        [code] if code.lower == "code" => true,
        _ if !is_status || counts_something => false,
        [] => true,
        [.., http, _version] if http.lower == "http" => true,
        [.., last] if last.is_in(BEFORE_A_STATUS) => true,
        [.., last] if last.is_in(BEFORE_AN_ID) => false,
        // "Seat 404 not found" names a thing, and "Upstream: 404 Not Found" a status.
        _ => next_in_phrase
            .is_some_and(|next| next.is_in(AFTER_A_STATUS) && (next.text != "not" || !word.continues_a_phrase)),
    }
}
