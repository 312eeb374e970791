//! Markdown with nothing unsafe in it.

use model::transcript::markdown::{DEEPEST_NESTING, Element, Node, parse};
use proptest::prelude::*;

use crate::seeded::cases;

fn outline(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(Element::Plain(tag), children) => format!("{tag}[{}]", outline(children)),
        Node::Element(element, children) => format!("{element:?}[{}]", outline(children)),
    };
    nodes.iter().map(one).collect()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(outline(&parse(text).unwrap()), expected);
}

#[test]
fn common_markup_becomes_elements() {
    check("**a** `b`\n~~c~~", "p[strong[a] code[b]br[]s[c]]");
    check("# a\n3. b", "Heading[a]ol[li[ItemNumber[3. ]b]]");
    check("|a|\n|-|\n|b|", "table[thead[tr[th[a]]]tr[td[b]]]");
    check("ההזמנה #A-123 לא הגיעה!", "p[ההזמנה #A-123 לא הגיעה!]");
}

#[test]
fn raw_html_is_visible_text() {
    check("<img src=x onerror=alert(1)>", "p[<img src=x onerror=alert(1)>]");
    check("a <script>b</script>", "p[a <script>b</script>]");
}

#[test]
fn only_web_mail_and_phone_addresses_are_links() {
    check("[a](https://x.example)", r#"p[Link("https://x.example")[a]]"#);
    check("[a](java&#115;cript:b)", r#"p[RefusedLink("javascript:b")[a]]"#);
    for address in ["JavaScript:b", "data:text/html,b", "//x.example", "#/w/agents"] {
        check(&format!("[a]({address})"), &format!("p[RefusedLink({address:?})[a]]"));
    }
}

#[test]
fn an_image_is_a_placeholder() {
    check("![x](/p.png?d=secret)", r#"p[ImagePlaceholder("/p.png?d=secret")[x]]"#);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let parses = |depth: usize| parse(&(">".repeat(depth) + "a")).is_some();
    assert_eq!([DEEPEST_NESTING - 1, DEEPEST_NESTING, 10_000].map(parses), [true, false, false]);
}

#[test]
fn a_list_keeps_the_numbers_that_were_written() {
    check("2. Pack it\n5. Post it", "ol[li[ItemNumber[2. ]Pack it]li[ItemNumber[5. ]Post it]]");
    check("01234) a\n\n1) b", "ol[li[p[ItemNumber[01234) ]a]]li[p[ItemNumber[1) ]b]]]");
    check("75001. That is the postcode.", "ol[li[ItemNumber[75001. ]That is the postcode.]]");
    check("+ 31 20 555\n+ more", "ul[li[ItemNumber[+ ]31 20 555]li[more]]");
    check("+ $20 bag\n- $15 voucher", "ul[li[ItemNumber[+ ]$20 bag]]ul[li[ItemNumber[- ]$15 voucher]]");
    check("- $15 voucher", "ul[li[$15 voucher]]");
}

#[test]
fn words_that_the_parser_passes_over_are_put_back() {
    check("[Booking]: K-2291", "p[[Booking]: K-2291]");
    check("> - [Booking]: K-2291\n\nBye", "blockquote[ul[li[p[[Booking]: K-2291]]]]p[Bye]");
    check("|a|\n|-|\n|b|$9|✅|", "table[thead[tr[th[a]]]tr[td[b]td[$9]td[✅]]]");
    check("```Your code is 4417\nok\n```", "Caption[Your code is 4417]pre[ok\n]");
    check(r#"[a](tel:1 "After 6")"#, r#"p[Link("tel:1")[a] (After 6)]"#);
    check("[a][7]\n\n[7]: tel:1", r#"p[Link("tel:1")[a][7]]p[[7]: tel:1]"#);
}

#[test]
fn signs_that_only_look_like_markup_stay() {
    for text in ["about ~5 kg or ~7 kg", "5~7 or 8~9", "~5kg~", "60*45*15 cm", "2**3 and 4**5", "<order:4417>"] {
        check(text, &format!("p[{text}]"));
    }
    check("<ida@example.com>", r#"p[Link("mailto:ida@example.com")[ida@example.com]]"#);
}

#[test]
fn bold_needs_no_space_after_cjk_punctuation() {
    check("**注意：**请", "p[strong[注意：]请]");
    check("请**「看」**和**（听）**吧，**好**。", "p[请strong[「看」]和strong[（听）]吧，strong[好]。]");
    check("`注：**请`", "p[code[注：**请]]");
}

fn shown(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(_, children) => shown(children),
    };
    nodes.iter().map(one).collect()
}

/// An address is `tel:x`, and no other piece has those letters.
const PIECES: &str = "a¦B¦é¦注：¦请¦7¦42¦ ¦ ¦\n¦\n¦\n\n¦\r\n¦\t¦    ¦> ¦>¦- ¦+ ¦* ¦1. ¦03) ¦# ¦*¦**¦_¦~¦~~¦`¦```¦~~~¦---¦===¦\
    [¦]¦]: ¦[a]: ¦[a]¦[B][a]¦![¦](tel:x)¦](tel:x \"q 9\")¦<a>¦<!--¦-->¦<a@B.c>¦|¦|a|B|\n|-|-|\n¦\\¦\"¦:";

proptest! {
    #![proptest_config(cases(4_000))]

    #[test]
    fn every_letter_and_digit_outside_an_address_is_shown_once_and_in_order(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('¦').collect::<Vec<_>>()), 0..24),
    ) {
        let letters = |text: &str| text.replace(|sign: char| !sign.is_alphanumeric() || "telx".contains(sign), "");
        let reply = pieces.concat();
        prop_assert_eq!(letters(&shown(&parse(&reply).unwrap())), letters(&reply), "{:?}", reply);
    }
}
