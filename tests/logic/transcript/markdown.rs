//! Markdown with nothing unsafe in it.

use model::transcript::markdown::{DEEPEST_NESTING, Element, Node, parse};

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
    check("# a\n3. b", "Heading[a]NumberedList(3)[li[b]]");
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
fn a_replys_wording_drops_the_markup_and_keeps_lists_and_addresses() {
    let text = "**Two** ways:\n\n3. [Ask](https://a.example)\n4. `wait`\n\n- or not\n\nBye";
    let expected = "Two ways:\n\n3. Ask (https://a.example)\n4. wait\n\n• or not\n\nBye";
    assert_eq!(model::transcript::markdown::wording(text), expected);
}
