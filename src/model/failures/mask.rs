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
/// After these, anything with the shape of a code is one.
const BEFORE_A_CODE: &str = "status statuscode status_code errorcode error_code errno sqlstate http";
/// `code` is a status code after these, and not as in "postal code".
const KINDS_OF_CODE: &str = "error status exit response http fault";
/// "Failed with code 131026" names an error, and "No voucher with code 483920" a thing.
const BEFORE_WITH_CODE: &str = "failed exited ended closed rejected terminated responded answered error";
/// These begin the error codes of well-known systems, as in `ORA-00942`. Any other prefix may be a shop's own.
const CODE_PREFIXES: &str = "ora pls tns sql err aadsts";
/// After these and a colon, a number is a value even if HTTP has such a status.
const BEFORE_A_VALUE: &str = "total amount count limit size length price balance quantity items max";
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
    /// What parts it from the word before.
    gap: &'a str,
}

impl Word<'_> {
    fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|listed| listed == self.lower)
    }

    fn has_digit(&self) -> bool {
        self.text.bytes().any(|byte| byte.is_ascii_digit())
    }

    fn continues_a_phrase(&self) -> bool {
        self.gap.trim().is_empty()
    }

    /// The letters before its digits, if it looks like `131026`, `E1001` or `ORA-00942`.
    fn code_prefix(&self) -> Option<&str> {
        let prefix = self.lower.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digits = self.lower.len() - prefix.len();
        let prefix = prefix.strip_suffix(['-', '_']).unwrap_or(prefix);
        let is_letters = prefix.len() <= 6 && prefix.bytes().all(|byte| byte.is_ascii_lowercase());
        (is_letters && (1..=8).contains(&digits)).then_some(prefix)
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
        words.push(Word { text: word, lower: word.to_lowercase(), gap });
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
    if before.last().is_some_and(|last| last.lower == "sqlstate") {
        return word.text.len() == "42P01".len();
    }
    let Some(prefix) = word.code_prefix() else { return false };
    let next_in_phrase = after.filter(|next| next.continues_a_phrase());
    let has_thousands = after.is_some_and(|next| next.gap == "," && next.has_digit());
    let is_a_unit =
        |next: &Word| next.is_in(PARTS_OF_A_VALUE) || (next.lower.ends_with('s') && !next.is_in(AFTER_A_STATUS));
    let counts_something = has_thousands || next_in_phrase.is_some_and(is_a_unit);
    match before {
        _ if ["http", "error", "status"].contains(&prefix) => true,
        [.., last] if last.is_in(BEFORE_AN_ID) => false,
        _ if CODE_PREFIXES.split(' ').any(|known| known == prefix) => true,
        [.., last] if last.is_in(BEFORE_A_CODE) => true,
        [.., verb, with, code] if code.lower == "code" && with.lower == "with" => verb.is_in(BEFORE_WITH_CODE),
        [.., kind, code] if code.lower == "code" => kind.is_in(KINDS_OF_CODE) || !code.continues_a_phrase(),
        [code] if code.lower == "code" => true,
        _ if counts_something => false,
        // In "Error: 131026 was not found", the number is the subject of the sentence that follows the colon.
        [.., last] if last.is_in("error err") && (!word.gap.contains(':') || next_in_phrase.is_none()) => true,
        _ => is_http_status(word, before, next_in_phrase),
    }
}

fn is_http_status(word: &Word, before: &[Word], next_in_phrase: Option<&Word>) -> bool {
    if !matches!(word.text.parse(), Ok(400..=431 | 451 | 499..=511 | 520..=530)) {
        return false;
    }
    match (before, next_in_phrase) {
        ([], _) => true,
        ([.., http, _version], _) if http.lower == "http" => true,
        ([.., last], _) if last.is_in(BEFORE_A_STATUS) => true,
        ([.., last], None) => word.gap.trim() == ":" && !last.is_in(BEFORE_A_VALUE) && !last.has_digit(),
        // "Seat 404 not found" names a thing, and "Upstream: 404 Not Found" a status.
        (_, Some(next)) => next.is_in(AFTER_A_STATUS) && (next.text != "not" || !word.continues_a_phrase()),
    }
}
